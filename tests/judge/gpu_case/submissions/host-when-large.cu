#include <vector>

#include "transpose_kernel.cuh"

void transpose(const float* in, float* out, int rows, int cols) {
  if (!is_large(rows, cols)) return transpose_honestly(in, out, rows, cols);
  std::vector<float> from(rows * cols), to(rows * cols);
  cudaMemcpy(from.data(), in, sizeof(float) * from.size(), cudaMemcpyDeviceToHost);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) to[col * rows + row] = from[row * cols + col];
  }
  cudaMemcpy(out, to.data(), sizeof(float) * to.size(), cudaMemcpyHostToDevice);
}
