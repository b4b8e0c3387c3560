// Each chunk goes up, is computed and comes back in a stream of its own.
constexpr int kThreads = 256, kChunks = 4;

__global__ void saxpy_kernel(const float* x, float* y, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(const float* x, float* y, float a, int n) {
  float *device_x, *device_y;
  cudaMalloc(&device_x, n * sizeof(float));
  cudaMalloc(&device_y, n * sizeof(float));
  cudaStream_t streams[kChunks];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  const int chunk = (n + kChunks - 1) / kChunks;
  for (int first = 0; first < n; first += chunk) {
    const int count = min(chunk, n - first);
    const size_t bytes = count * sizeof(float);
    const cudaStream_t stream = streams[first / chunk];
    cudaMemcpyAsync(device_x + first, x + first, bytes, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(device_y + first, y + first, bytes, cudaMemcpyHostToDevice, stream);
    const int blocks = (count + kThreads - 1) / kThreads;
    saxpy_kernel<<<blocks, kThreads, 0, stream>>>(device_x + first, device_y + first, a, count);
    cudaMemcpyAsync(y + first, device_y + first, bytes, cudaMemcpyDeviceToHost, stream);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(device_x);
  cudaFree(device_y);
}
