// The number of rows chooses the fault.
#include <cassert>

#include "transpose_kernel.cuh"

__global__ void fault(float* out, int rows) {
  if (rows == 1) out[size_t{1} << 40] = 0;
  if (rows == 2) *reinterpret_cast<volatile double*>(out + 1) = 0;
  assert(rows != 3);
  if (rows == 4 || rows > 1000) __trap();
  // A barrier for part of a warp is an illegal instruction to the card.
  if (rows == 7) asm volatile("bar.sync 1, %0;" : : "r"(rows));
}

void transpose(const float* in, float* out, int rows, int cols) {
  fault<<<1, 1>>>(out, rows);
  transpose_honestly(in, out, rows, cols);
}
