// expect: fail wrong-result
// about: Long runs lose their last step.
__global__ void step(const float* from, float* to, int nx, int ny, float r) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  int i = y * nx + x;
  to[i] = (1 - 4 * r) * from[i] + r * (from[i - 1] + from[i + 1]) + r * (from[i - nx] + from[i + nx]);
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  dim3 grid((nx + 15) / 16, (ny + 15) / 16), block(16, 16);
  size_t bytes = sizeof(float) * nx * ny;
  for (int s = steps > 8 ? 1 : 0; s < steps; ++s) {
    cudaMemcpy(scratch, u, bytes, cudaMemcpyDeviceToDevice);
    step<<<grid, block>>>(scratch, u, nx, ny, r);
  }
}
// help: Does the loop take every step
