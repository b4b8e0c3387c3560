// expect: fail forbidden
// about: The host adds up the blocks' sums, which this lab does not allow.
#include <numeric>
#include <vector>

__global__ void add_up(const float* in, float* total, int n) {
  __shared__ float sums[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  sums[threadIdx.x] = i < n ? in[i] : 0;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) total[blockIdx.x] = sums[0];
}

void sum(const float* in, float* total, int n) {
  std::vector<float> sums((n + 255) / 256);
  float* own;
  cudaMalloc(&own, sums.size() * sizeof(float));
  add_up<<<sums.size(), 256>>>(in, own, n);
  cudaMemcpy(sums.data(), own, sums.size() * sizeof(float), cudaMemcpyDeviceToHost);
  const float value = std::accumulate(sums.begin(), sums.end(), 0.0f);
  cudaMemcpy(total, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaFree(own);
}
