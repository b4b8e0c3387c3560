// Reads a value back before it launches, as a student who is debugging does.
#include <cstdio>

#include "transpose_kernel.cuh"

void transpose(const float* in, float* out, int rows, int cols) {
  float first = 0;
  cudaMemcpy(&first, in, sizeof first, cudaMemcpyDeviceToHost);
  printf("in[0] = %f\n", first);
  transpose_honestly(in, out, rows, cols);
}
