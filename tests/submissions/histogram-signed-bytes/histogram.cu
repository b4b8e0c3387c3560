// expect: fail out-of-bounds
// about: A byte goes through a signed char, so half of the values count below the bins.
__global__ void count(const unsigned char* data, unsigned* bins, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  const signed char value = data[i];
  atomicAdd(&bins[value], 1);  // here
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof(unsigned));
  count<<<(n + 255) / 256, 256>>>(data, bins, n);
}
