// Up to K steps a launch, in a tile of side T with a halo K wide. A block has T x BY threads.
//
// defaults: T=32 BY=32 K=4
// variants: K=4; K=2; K=8; BY=8; BY=8 K=2; T=64 BY=8 K=8; T=64 BY=16; T=16 BY=16 K=1; T=16 BY=16 K=2
#include <algorithm>
#include <utility>

__global__ void advance(const float* u, float* next, int nx, int ny, int steps, float r) {
  __shared__ float t[2][T][T];
  const int tx = threadIdx.x, x = blockIdx.x * (T - 2 * K) - K + tx, y0 = blockIdx.y * (T - 2 * K) - K;
  for (int ty = threadIdx.y; ty < T; ty += BY)
    t[0][ty][tx] = x >= 0 && x < nx && y0 + ty >= 0 && y0 + ty < ny ? u[(y0 + ty) * nx + x] : 0;
  __syncthreads();
  for (int s = 0; s < steps; ++s) {
    const auto& a = t[s & 1];
    for (int ty = threadIdx.y; ty < T; ty += BY) {
      float v = a[ty][tx];
      if (tx > 0 && ty > 0 && tx < T - 1 && ty < T - 1 && x > 0 && x < nx - 1 && y0 + ty > 0 && y0 + ty < ny - 1)
        v += r * (a[ty][tx - 1] + a[ty][tx + 1] + a[ty - 1][tx] + a[ty + 1][tx] - 4 * v);
      t[~s & 1][ty][tx] = v;
    }
    __syncthreads();
  }
  for (int ty = threadIdx.y; ty < T; ty += BY) {
    if (tx >= K && ty >= K && tx < T - K && ty < T - K && x < nx && y0 + ty < ny)
      next[(y0 + ty) * nx + x] = t[steps & 1][ty][tx];
  }
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  const int side = T - 2 * K;
  float *from = u, *to = scratch;
  for (int s = 0; s < steps; s += K, std::swap(from, to))
    advance<<<dim3((nx + side - 1) / side, (ny + side - 1) / side), dim3(T, BY)>>>(from, to, nx, ny,
                                                                                   std::min(K, steps - s), r);
  if (from != u) cudaMemcpy(u, from, sizeof(float) * nx * ny, cudaMemcpyDeviceToDevice);
}
