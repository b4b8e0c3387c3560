// expect: pass warning api-error
// about: A second cudaFree fails, but the results are right.
#include <cuda_runtime.h>

__global__ void move(const double* in, double* out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[y * cols + x] = in[y * cols + x];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  double* spare;
  cudaMalloc(&spare, 64);
  cudaFree(spare);
  cudaFree(spare); // here
  move<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
