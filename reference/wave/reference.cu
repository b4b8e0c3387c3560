// wave, reference: one launch a step, with the neighbours in a shared tile.
//
// A block needs one value of y from each neighbouring block, which may run earlier or later. So y
// cannot change in place: each step reads one buffer and writes the other. v can, because only
// its own thread ever reads v[i].

#include <utility>

constexpr int block_size = 256;

__global__ void wave_step(const double* y, double* y_next, double* v, int n, double dt, double dx2inv) {
  // One extra cell on each side, the halo, holds the neighbours that belong to other blocks.
  __shared__ double tile[block_size + 2];

  const int i = blockIdx.x * block_size + threadIdx.x;
  const int t = threadIdx.x + 1;
  const bool interior = i > 0 && i < n - 1;

  // Threads past the end must not return: the others expect them at the barrier.
  if (i < n) {
    tile[t] = y[i];
  }
  if (interior && t == 1) {
    tile[0] = y[i - 1];
  }
  if (interior && t == block_size) {
    tile[block_size + 1] = y[i + 1];
  }
  // Each thread is about to read cells that its neighbours wrote.
  __syncthreads();

  if (interior) {
    const double velocity = v[i] + dt * (tile[t + 1] + tile[t - 1] - 2.0 * tile[t]) * dx2inv;
    v[i] = velocity;
    y_next[i] = tile[t] + dt * velocity;
  } else if (i < n) {
    y_next[i] = tile[t];  // The next step reads the fixed ends from the other buffer.
  }
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  const int grid = (n - 1) / block_size + 1;
  double* current = y;
  double* next = scratch;
  for (int step = 0; step < steps; ++step) {
    wave_step<<<grid, block_size>>>(current, next, v, n, dt, dx2inv);
    std::swap(current, next);
  }

  // An odd number of steps ends in scratch.
  if (current != y) {
    cudaMemcpy(y, current, sizeof(double) * n, cudaMemcpyDeviceToDevice);
  }
}
