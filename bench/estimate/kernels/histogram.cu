// Bins in shared memory. Each thread counts P bytes, which with RUN are neighbours.
//
// defaults: B=256 P=64 RUN=0
// variants: P=1; P=8; P=64; P=1024; P=64 RUN=1; P=16 B=1024; P=16384
__global__ void count(const unsigned char* data, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  if (threadIdx.x < 256) own[threadIdx.x] = 0;
  __syncthreads();
  for (int p = 0; p < P; ++p) {
    const int i = blockIdx.x * B * P + (RUN ? threadIdx.x * P + p : p * B + threadIdx.x);
    if (i < n) atomicAdd(&own[data[i]], 1);
  }
  __syncthreads();
  if (threadIdx.x < 256) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof(unsigned));
  count<<<(n - 1) / (B * P) + 1, B>>>(data, bins, n);
}
