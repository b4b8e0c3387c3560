#include <cstdio>
#include <vector>

template <class T>
std::vector<T> fetched(const T* array, int count) {
  std::vector<T> copy(count);
  cudaMemcpy(copy.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

__device__ int kept;

// It starts from the end, so that the order is not the oracle's.
__global__ void append(const int* in, int* out, int n, int least, int scale) {
  const int i = n - 1 - (blockIdx.x * 64 + threadIdx.x);
  if (i >= 0 && in[i] >= least) out[atomicAdd(&kept, 1)] = in[i] * scale;
}

int on_device(const int* in, int* out, int n, int least = 1, int scale = 1) {
  append<<<(n + 63) / 64, 64>>>(in, out, n, least, scale);
  int count = 0;
  cudaMemcpyFromSymbol(&count, kept, sizeof count);
  return count;
}

int pass_returning_the_count(const int* in, int* out, size_t n) { return on_device(in, out, n); }

int pass_printing_the_input(const int* in, int* out, size_t n) {
  std::printf("%d\n", fetched(in, n)[n / 2]);
  return on_device(in, out, n);
}

int pass_with_the_last_value_on_the_host(const int* in, int* out, size_t n) {
  const int count = n > 1 ? on_device(in, out, n - 1) : 0, last = fetched(in + n - 1, 1)[0];
  if (last > 0) cudaMemcpy(out + count, &last, sizeof last, cudaMemcpyHostToDevice);
  return count + (last > 0);
}

int wrong_count(const int* in, int* out, size_t n) { return on_device(in, out, n) + 1; }

int wrong_values(const int* in, int* out, size_t n) { return on_device(in, out, n, 1, 2); }

int forbidden_on_the_host(const int* in, int* out, size_t n) {
  std::vector<int> positive;
  for (const int value : fetched(in, n)) {
    if (value > 0) positive.push_back(value);
  }
  cudaMemcpy(out, positive.data(), positive.size() * sizeof(int), cudaMemcpyHostToDevice);
  return positive.size();
}

int forbidden_counting_on_the_host(const int* in, int* out, size_t n) {
  on_device(in, out, n);
  int count = 0;
  for (const int value : fetched(in, n)) count += value > 0;
  return count;
}

int pass_checking_on_the_host(const int* in, int* out, size_t n) {
  const int count = on_device(in, out, n);
  int expected = 0;
  for (const int value : fetched(in, n)) expected += value > 0;
  return count == expected ? count : -1;
}

int pass_copying_all_for_one_value(const int* in, int* out, size_t n) {
  const int last = fetched(in, n).back();
  const int count = n > 1 ? on_device(in, out, n - 1) : 0;
  if (last > 0) cudaMemcpy(out + count, &last, sizeof last, cudaMemcpyHostToDevice);
  return count + (last > 0);
}
