// One thread for each element. CONSTANT keeps the mask in constant memory, and TILE the inputs in shared memory.
//
// defaults: BX=16 BY=16 CONSTANT=0 TILE=0
// variants: BX=16; CONSTANT=1 BX=32 BY=8; TILE=1; TILE=1 CONSTANT=1; TILE=1 CONSTANT=1 BX=32 BY=32
// variants: CONSTANT=1 BX=8 BY=8
__constant__ float weights[81];

__global__ void apply(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  __shared__ float t[BY + 8][BX + 8];
  const int side = blockIdx.x * BX - radius, top = blockIdx.y * BY - radius, x = threadIdx.x, y = threadIdx.y;
  const auto at = [=](int j, int i) {
    return top + j >= 0 && top + j < rows && side + i >= 0 && side + i < cols ? in[(top + j) * cols + side + i] : 0;
  };
  for (int j = y; TILE && j < BY + 2 * radius; j += BY) {
    for (int i = x; i < BX + 2 * radius; i += BX) t[j][i] = at(j, i);
  }
  if (TILE) __syncthreads();
  float sum = 0;
  for (int j = 0, w = 0; j <= 2 * radius; ++j) {
    for (int i = 0; i <= 2 * radius; ++i, ++w)
      sum += (CONSTANT ? weights[w] : mask[w]) * (TILE ? t[y + j][x + i] : at(y + j, x + i));
  }
  if (top + radius + y < rows && side + radius + x < cols) out[(top + radius + y) * cols + side + radius + x] = sum;
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  const size_t bytes = sizeof(float) * (2 * radius + 1) * (2 * radius + 1);
  if (CONSTANT) cudaMemcpyToSymbol(weights, mask, bytes, 0, cudaMemcpyDeviceToDevice);
  apply<<<dim3((cols + BX - 1) / BX, (rows + BY - 1) / BY), dim3(BX, BY)>>>(in, mask, out, rows, cols, radius);
}
