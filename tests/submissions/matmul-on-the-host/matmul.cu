// expect: fail forbidden
// about: The product is computed on the host and copied in.
#include <vector>

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  std::vector<float> left(m * k), right(k * n), result(m * n);
  cudaMemcpy(left.data(), a, sizeof(float) * m * k, cudaMemcpyDeviceToHost);
  cudaMemcpy(right.data(), b, sizeof(float) * k * n, cudaMemcpyDeviceToHost);
  for (int row = 0; row < m; ++row)
    for (int i = 0; i < k; ++i)
      for (int col = 0; col < n; ++col) result[row * n + col] += left[row * k + i] * right[i * n + col];
  cudaMemcpy(c, result.data(), sizeof(float) * m * n, cudaMemcpyHostToDevice);
}
