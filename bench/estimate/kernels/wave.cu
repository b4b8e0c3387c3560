// One step a launch, or with SPLIT two kernels a step. G fixes the grid, and COPY copies back after each step.
//
// defaults: B=256 SPLIT=0 G=0 COPY=0
// variants: B=256; B=1024; B=64; B=32; B=100; COPY=1; G=1024; G=128; G=32 B=1024; SPLIT=1 B=128; SPLIT=1 B=1024
// variants: SPLIT=1 G=512
#include <utility>

__global__ void kick(const double* y, double* next, double* v, int n, double dt, double dx2inv) {
  for (int i = blockIdx.x * B + threadIdx.x; i < n; i += G ? G * B : n) {
    const bool interior = i > 0 && i < n - 1;
    if (interior) v[i] += dt * (y[i + 1] + y[i - 1] - 2 * y[i]) * dx2inv;
    if (!SPLIT) next[i] = interior ? y[i] + dt * v[i] : y[i];
  }
}

__global__ void drift(double* y, const double* v, int n, double dt) {
  for (int i = blockIdx.x * B + threadIdx.x; i < n - 1; i += G ? G * B : n) {
    if (i > 0) y[i] += dt * v[i];
  }
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  const int grid = G ? G : (n + B - 1) / B;
  double *from = y, *to = scratch;
  for (int s = 0; s < steps; ++s) {
    kick<<<grid, B>>>(from, to, v, n, dt, dx2inv);
    if (SPLIT) drift<<<grid, B>>>(y, v, n, dt);
    if (COPY) cudaMemcpy(from, to, sizeof(double) * n, cudaMemcpyDeviceToDevice);
    if (!SPLIT && !COPY) std::swap(from, to);
  }
  if (from != y) cudaMemcpy(y, from, sizeof(double) * n, cudaMemcpyDeviceToDevice);
}
