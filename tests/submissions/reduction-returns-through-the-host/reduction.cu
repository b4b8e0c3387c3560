// expect: pass technique
// about: The sum is read back as one number, and copied into the result.
__global__ void add_up(const float* in, float* total, int n) {
  __shared__ float sums[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  sums[threadIdx.x] = i < n ? in[i] : 0;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

void sum(const float* in, float* total, int n) {
  float *own, value = 0;
  cudaMalloc(&own, sizeof value);
  cudaMemcpy(own, &value, sizeof value, cudaMemcpyHostToDevice);
  add_up<<<(n + 255) / 256, 256>>>(in, own, n);
  cudaMemcpy(&value, own, sizeof value, cudaMemcpyDeviceToHost);
  cudaMemcpy(total, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaFree(own);
}
