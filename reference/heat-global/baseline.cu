// heat-global, baseline: one step a launch, every value read from global memory.
//
// Each step writes the whole plate into the other buffer, copying the border as it goes.

#include <utility>

__global__ void heat_step(const float* current, float* next, int nx, int ny, float r) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= nx || y >= ny) {
    return;
  }
  const int i = y * nx + x;
  float value = current[i];
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    value += r * (current[i - 1] + current[i + 1] + current[i - nx] + current[i + nx] - 4.0f * value);
  }
  next[i] = value;
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  const dim3 block(32, 8);
  const dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y);
  float* current = u;
  float* next = scratch;
  for (int step = 0; step < steps; ++step) {
    heat_step<<<grid, block>>>(current, next, nx, ny, r);
    std::swap(current, next);
  }
  if (current != u) {
    cudaMemcpy(u, current, sizeof(float) * nx * ny, cudaMemcpyDeviceToDevice);
  }
}
