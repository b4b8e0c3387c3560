#include <vector>

#include "transpose_kernel.cuh"

void transpose(const float* in, float* out, int rows, int cols) {
  const size_t pitch = cols + 5, row_bytes = sizeof(float) * cols;
  std::vector<float> padded(rows * pitch);
  cudaMemcpy2D(padded.data(), sizeof(float) * pitch, in, row_bytes, row_bytes, rows, cudaMemcpyDeviceToHost);
  float* on_device;
  cudaMalloc(&on_device, sizeof(float) * padded.size());
  cudaMemcpy(on_device, padded.data(), sizeof(float) * padded.size(), cudaMemcpyHostToDevice);
  transpose_pitched<<<grid_for(rows, cols), tile_block()>>>(on_device, pitch, out, rows, cols);
  cudaFree(on_device);
}
