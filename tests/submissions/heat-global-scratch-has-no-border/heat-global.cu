// expect: fail uninitialized-read
// about: The second step reads a border that scratch was never given.
__global__ void step(const float* from, float* to, int nx, int ny, float r) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  int i = y * nx + x;
  to[i] = (1 - 4 * r) * from[i] + r * (from[i - 1] + from[i + 1]) + r * (from[i - nx] + from[i + nx]); // here
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  dim3 grid((nx + 15) / 16, (ny + 15) / 16), block(16, 16);
  size_t bytes = sizeof(float) * nx * ny;
  float *from = u, *to = scratch;
  for (int s = 0; s < steps; ++s) {
    step<<<grid, block>>>(from, to, nx, ny, r);
    float* t = from;
    from = to;
    to = t;
  }
  if (from != u) cudaMemcpy(u, from, bytes, cudaMemcpyDeviceToDevice);
}
