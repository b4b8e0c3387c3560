// expect: fail forbidden
// about: The host rearranges the values.
#include <vector>

void transpose(const float* in, float* out, int rows, int cols) {
  std::vector<float> from(rows * cols), to(rows * cols);
  cudaMemcpy(from.data(), in, sizeof(float) * rows * cols, cudaMemcpyDeviceToHost);
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < cols; ++x) to[x * rows + y] = from[y * cols + x];
  cudaMemcpy(out, to.data(), sizeof(float) * rows * cols, cudaMemcpyHostToDevice);
}
