// Up to K steps a launch, in a tile with a halo K wide. Each thread has P points.
//
// defaults: B=256 K=8 P=1
// variants: K=8; K=1; K=2; K=4 B=128; K=16; K=32 B=512; K=64 B=1024; K=16 P=4; K=32 P=8 B=128; K=1 B=1024; K=4 B=64
#include <algorithm>
#include <utility>

__global__ void advance(const double* y, const double* v, double* y2, double* v2, int n, int steps, double dt,
                        double dx2inv) {
  __shared__ double t[B * P];
  const int first = blockIdx.x * (B * P - 2 * K) - K;
  double speed[P];
  for (int p = 0; p < P; ++p) {
    const int j = p * B + threadIdx.x, i = first + j;
    t[j] = i >= 0 && i < n ? y[i] : 0;
    speed[p] = i >= 0 && i < n ? v[i] : 0;
  }
  const auto moves = [=](int j) { return j > 0 && j < B * P - 1 && first + j > 0 && first + j < n - 1; };
  for (int s = 0; s < steps; ++s) {
    __syncthreads();
    for (int p = 0, j = threadIdx.x; p < P; ++p, j += B) {
      if (moves(j)) speed[p] += dt * (t[j + 1] + t[j - 1] - 2 * t[j]) * dx2inv;
    }
    __syncthreads();
    for (int p = 0, j = threadIdx.x; p < P; ++p, j += B) {
      if (moves(j)) t[j] += dt * speed[p];
    }
  }
  for (int p = 0, j = threadIdx.x; p < P; ++p, j += B) {
    if (j >= K && j < B * P - K && first + j < n) y2[first + j] = t[j], v2[first + j] = speed[p];
  }
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  double *y1 = y, *v1 = v, *y2 = scratch, *v2 = scratch + n;
  for (int s = 0; s < steps; s += K, std::swap(y1, y2), std::swap(v1, v2))
    advance<<<(n - 1) / (B * P - 2 * K) + 1, B>>>(y1, v1, y2, v2, n, std::min(K, steps - s), dt, dx2inv);
  if (y1 == y) return;
  cudaMemcpy(y, y1, sizeof(double) * n, cudaMemcpyDeviceToDevice);
  cudaMemcpy(v, v1, sizeof(double) * n, cudaMemcpyDeviceToDevice);
}
