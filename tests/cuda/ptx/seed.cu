// The fuzzer mutates this file's PTX, which has a little of every family of instruction.
#include <cuda_pipeline_primitives.h>

#include <cstdio>

struct Pair {
  short tag;
  double value;
};

__constant__ int weights[4] = {1, 2, 3, 4};

__device__ __noinline__ Pair twice(Pair pair) { return {pair.tag, 2 * pair.value}; }
__device__ __noinline__ Pair halved(Pair pair) { return {pair.tag, pair.value / 2}; }
__device__ Pair (*choices[2])(Pair) = {twice, halved};

__global__ void mixture(float* data, cudaTextureObject_t texture, int n) {
  __shared__ float tile[40];
  int local[4] = {};
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&tile[t], &data[t], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int i = 0; i < n; ++i) local[(t + i) % 4] += weights[i % 4] << (t & 3);
  float value = t % 2 == 0 ? tile[39 - t] : tex1Dfetch<float>(texture, t);
  value += __shfl_xor_sync(__activemask(), value, 1) + __popc(__ballot_sync(__activemask(), value > 1));
  value += choices[t % 2]({1, value}).value + local[n % 4] + sqrtf(value);
  atomicAdd(&reinterpret_cast<float4*>(data)[20].x, value);
  if (__syncthreads_count(t < n) == t) printf("%d %s\n", static_cast<int>(value), "done");
}

void seed() { mixture<<<1, 40>>>(nullptr, 0, 0); }
