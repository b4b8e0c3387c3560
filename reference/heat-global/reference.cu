// heat-global, reference: a coalesced stencil on two buffers.
//
// All points change at once, so a step must not overwrite values that other threads still need.
// No barrier spans a grid; instead each step reads one buffer and writes the other, and the end
// of the launch is the barrier between steps.

#include <utility>

__global__ void heat_step(const float* current, float* next, int nx, int ny, float r) {
  // x follows threadIdx.x, so each of a warp's five loads reads consecutive addresses.
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    const int i = y * nx + x;
    const float centre = current[i];
    const float neighbours = current[i - 1] + current[i + 1] + current[i - nx] + current[i + nx];
    next[i] = centre + r * (neighbours - 4.0f * centre);
  }
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  const size_t bytes = sizeof(float) * nx * ny;
  const dim3 block(32, 8);
  const dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y);

  // The kernel never writes the border, but reads it from both buffers. Copy it over once.
  cudaMemcpy(scratch, u, bytes, cudaMemcpyDeviceToDevice);

  float* current = u;
  float* next = scratch;
  for (int step = 0; step < steps; ++step) {
    heat_step<<<grid, block>>>(current, next, nx, ny, r);
    std::swap(current, next);  // Swapping pointers moves no data.
  }

  // An odd number of steps ends in scratch.
  if (current != u) {
    cudaMemcpy(u, current, bytes, cudaMemcpyDeviceToDevice);
  }
}
