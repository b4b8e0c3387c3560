// expect: fail wrong-result
// about: Each double passes through a float.
__global__ void move(const double* in, double* out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) return;
  float value = in[y * cols + x];
  out[y * cols + x] = value;
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  move<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
// help: precision
