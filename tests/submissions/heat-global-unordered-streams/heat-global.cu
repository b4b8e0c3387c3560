// expect: fail race
// about: The copy and the step go to two streams with nothing between them.
__global__ void step(const float* from, float* to, int nx, int ny, float r) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  int i = y * nx + x;
  to[i] = (1 - 4 * r) * from[i] + r * (from[i - 1] + from[i + 1]) + r * (from[i - nx] + from[i + nx]); // here
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  dim3 grid((nx + 15) / 16, (ny + 15) / 16), block(16, 16);
  size_t bytes = sizeof(float) * nx * ny;
  cudaStream_t copying, stepping;
  cudaStreamCreate(&copying);
  cudaStreamCreate(&stepping);
  for (int s = 0; s < steps; ++s) {
    cudaMemcpyAsync(scratch, u, bytes, cudaMemcpyDeviceToDevice, copying);
    step<<<grid, block, 0, stepping>>>(scratch, u, nx, ny, r);
  }
}
