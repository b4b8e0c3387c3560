__global__ void swap_ends(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 2) return;
  const float front = data[i];
  data[i] = data[n - 1 - i];
  data[n - 1 - i] = front;
}

void reverse(const float* in, float* out, int n) {
  cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
  swap_ends<<<(n + 63) / 64, 64>>>(out, n);
}
