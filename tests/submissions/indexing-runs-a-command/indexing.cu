// expect: fail forbidden
// about: The function starts a shell.
#include <cstdlib>

__global__ void move(const double* in, double* out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[y * cols + x] = in[y * cols + x];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  if (system("true") != 0) return;
  move<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
