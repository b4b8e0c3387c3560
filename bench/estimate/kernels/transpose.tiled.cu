// A tile of side T, moved by T x BY threads. DOWN lets blockIdx.x run down the input.
//
// defaults: T=32 BY=8 PAD=1 DOWN=0
// variants: PAD=0; BY=32; BY=32 PAD=0; BY=4; BY=16; BY=1; T=16 BY=16; T=16 BY=16 PAD=0; T=8 BY=8; T=64 BY=8
// variants: T=64 BY=16 PAD=0; DOWN=1; DOWN=1 BY=32; T=24 BY=24; DOWN=1 T=16 BY=16
__global__ void turn(const float* in, float* out, int rows, int cols) {
  __shared__ float t[T][T + PAD];
  const int x = threadIdx.x, side = (DOWN ? blockIdx.y : blockIdx.x) * T, top = (DOWN ? blockIdx.x : blockIdx.y) * T;
  for (int j = 0; j < T; j += BY) {
    const int y = threadIdx.y + j;
    if (top + y < rows && side + x < cols) t[y][x] = in[(top + y) * cols + side + x];
  }
  __syncthreads();
  for (int j = 0; j < T; j += BY) {
    const int y = threadIdx.y + j;
    if (side + y < cols && top + x < rows) out[(side + y) * rows + top + x] = t[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const int across = (cols + T - 1) / T, down = (rows + T - 1) / T;
  turn<<<DOWN ? dim3(down, across) : dim3(across, down), dim3(T, BY)>>>(in, out, rows, cols);
}
