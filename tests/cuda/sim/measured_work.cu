// The programs of measured_work_test.cpp. Each first allocates 256 bytes and 256 words, which stand for its caller's
// arrays, and ends with its only cudaDeviceSynchronize.
#include "scenario.cuh"

using Byte = unsigned char;

__global__ void count_by_words(const uint4* data, unsigned* bins) {
  __shared__ uint4 staged[16];
  __shared__ unsigned own[256];
  const int t = threadIdx.x;
  if (t < 16) staged[t] = data[t];
  own[t] = 0;
  __syncthreads();
  if (t < 64) {
    const unsigned word = reinterpret_cast<const unsigned*>(staged)[t];  // four bytes
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 255], 1);
  }
  __syncthreads();
  bins[t] = own[t];  // one bin
}
SCENARIO(histogram_of_a_copy) {
  const Byte* data = counting<Byte>(256);
  unsigned* bins = unwritten<unsigned>(256);
  Byte* copy = unwritten<Byte>(256);
  cudaMemcpy(copy, data, 256, cudaMemcpyDeviceToDevice);
  count_by_words<<<1, 256>>>(reinterpret_cast<const uint4*>(copy), bins);
  cudaDeviceSynchronize();
}

__global__ void widen(const Byte* data, unsigned* out) {
  __shared__ unsigned wide[256];
  wide[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = wide[threadIdx.x ^ 1];
}
SCENARIO(widened_bytes) {
  const Byte* data = counting<Byte>(256);
  widen<<<1, 256>>>(data, unwritten<unsigned>(256));
  cudaDeviceSynchronize();
}

// The input and the result are copied in turn with the kernel, and the input is downloaded beside it many times.
SCENARIO(repeated_downloads) {
  Byte* data = unwritten<Byte>(256);
  unsigned* out = unwritten<unsigned>(256);
  Byte* host;
  cudaMallocHost(&host, 2048);
  for (int i = 0; i < 256; ++i) host[i] = i;
  cudaStream_t work, other;
  cudaStreamCreate(&work);
  cudaStreamCreate(&other);
  cudaMemcpy(data, host, 256, cudaMemcpyHostToDevice);
  widen<<<1, 256, 0, work>>>(data, out);
  for (int i = 0; i < 45; ++i) cudaMemcpyAsync(host + 256, data, 256, cudaMemcpyDeviceToHost, other);
  cudaMemcpyAsync(host + 1024, out, 1024, cudaMemcpyDeviceToHost, work);
  cudaDeviceSynchronize();
}
