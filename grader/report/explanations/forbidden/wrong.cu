__global__ void reverse_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
}

void reverse(const float* in, float* out, int n) {
  float* host = new float[2 * n];
  cudaMemcpy(host, in, n * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) host[n + i] = host[n - 1 - i];
  cudaMemcpy(out, host + n, n * sizeof(float), cudaMemcpyHostToDevice);
  delete[] host;
}
