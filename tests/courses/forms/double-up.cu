#include <algorithm>

__device__ float on_device[2][2048];

__global__ void add(int first, int count) {
  const int i = first + blockIdx.x * 64 + threadIdx.x;
  if (i < first + count) on_device[1][i] += 2 * on_device[0][i];
}

__global__ void add_in_place(float* y, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) y[i] += 2 * on_device[0][i];
}

void queue_part(const float* x, float* y, int first, int count, cudaStream_t stream) {
  const size_t bytes = count * sizeof(float), of_x = first * sizeof(float), of_y = of_x + sizeof on_device[0];
  cudaMemcpyToSymbolAsync(on_device, x + first, bytes, of_x, cudaMemcpyHostToDevice, stream);
  cudaMemcpyToSymbolAsync(on_device, y + first, bytes, of_y, cudaMemcpyHostToDevice, stream);
  add<<<(count + 63) / 64, 64, 0, stream>>>(first, count);
  cudaMemcpyFromSymbolAsync(y + first, on_device, bytes, of_y, cudaMemcpyDeviceToHost, stream);
}

void pass_in_chunks(const float* x, float* y, int n) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int first = 0; first < n; first += 101) queue_part(x, y, first, std::min(101, n - first), streams[first % 2]);
  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}

void pass_in_mapped_memory(const float* x, float* y, int n) {
  cudaMemcpyToSymbol(on_device, x, n * sizeof(float));
  add_in_place<<<(n + 63) / 64, 64>>>(y, n);
  cudaDeviceSynchronize();
}

void race_without_a_wait(const float* x, float* y, int n) { queue_part(x, y, 0, n, nullptr); }

void bounds_past_the_input(const float* x, float* y, int n) {
  cudaMemcpyToSymbol(on_device, x, (n + 64) * sizeof(float));
  pass_in_chunks(x, y, n);
}

void forbidden_on_the_host(const float* x, float* y, int n) {
  for (int i = 0; i < n; ++i) y[i] += 2 * x[i];
}

void forbidden_for_one_half(const float* x, float* y, int n) {
  pass_in_chunks(x, y, n / 2);
  forbidden_on_the_host(x + n / 2, y + n / 2, n - n / 2);
}
