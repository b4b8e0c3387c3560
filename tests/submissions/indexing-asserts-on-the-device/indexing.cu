// expect: fail crash
// about: An assertion stands where a guard should.
#include <cassert>

__global__ void move(const double* in, double* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < count); // here
  out[i] = in[i];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  move<<<(rows * cols + 63) / 64, 64>>>(in, out, rows * cols);
}
