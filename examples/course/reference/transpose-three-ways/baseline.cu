// Right, but all three functions are the naive one.
__global__ void one_each(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void naive(const float* in, float* out, int rows, int cols) {
  one_each<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}

void tiled(const float* in, float* out, int rows, int cols) { naive(in, out, rows, cols); }

void padded(const float* in, float* out, int rows, int cols) { naive(in, out, rows, cols); }
