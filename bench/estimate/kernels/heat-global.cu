// One step a launch. TILE takes the neighbours from shared memory, COPY copies back after each step, WIDE computes in
// doubles, and each thread takes ROWS rows.
//
// defaults: BX=32 BY=8 SWAP=0 TILE=0 COPY=0 WIDE=0 ROWS=1
// variants: BX=16 BY=16; BX=32 BY=32; BX=8 BY=8; BX=128 BY=1; BX=64 BY=4; BX=20 BY=20; BX=32 BY=1; BX=32 BY=4
// variants: SWAP=1 BX=16 BY=16; SWAP=1; COPY=1; COPY=1 BX=16 BY=16; WIDE=1; WIDE=1 BX=16 BY=16; ROWS=4
// variants: ROWS=16 BX=128 BY=1; TILE=1; TILE=1 BX=16 BY=16; TILE=1 BX=32 BY=32; TILE=1 BX=8 BY=8
// variants: TILE=1 SWAP=1 BX=16 BY=16; TILE=1 BX=128 BY=2
#include <utility>

__global__ void step(const float* u, float* next, int nx, int ny, float r) {
  const int a = blockIdx.x * BX + threadIdx.x, b = blockIdx.y * BY + threadIdx.y;
  for (int row = 0; row < ROWS; ++row) {
    const int x = SWAP ? b : a, y = (SWAP ? a : b) * ROWS + row, i = y * nx + x;
    const bool interior = x > 0 && y > 0 && x < nx - 1 && y < ny - 1;
#if TILE
    constexpr int W = SWAP ? BY : BX, H = SWAP ? BX : BY;
    __shared__ float t[H + 2][W + 2];
    const int tx = (SWAP ? threadIdx.y : threadIdx.x) + 1, ty = (SWAP ? threadIdx.x : threadIdx.y) + 1;
    if (x < nx && y < ny) t[ty][tx] = u[i];
    if (interior) {
      if (tx == 1) t[ty][0] = u[i - 1];
      if (tx == W) t[ty][W + 1] = u[i + 1];
      if (ty == 1) t[0][tx] = u[i - nx];
      if (ty == H) t[H + 1][tx] = u[i + nx];
    }
    __syncthreads();
    if (interior)
      next[i] = t[ty][tx] + r * (t[ty][tx - 1] + t[ty][tx + 1] + t[ty - 1][tx] + t[ty + 1][tx] - 4 * t[ty][tx]);
#elif WIDE
    if (interior) next[i] = u[i] + r * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] - 4.0 * u[i]);
#else
    if (interior) next[i] = u[i] + r * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] - 4 * u[i]);
#endif
  }
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  const size_t bytes = sizeof(float) * nx * ny;
  const int rows = (ny + ROWS - 1) / ROWS;
  const dim3 grid(((SWAP ? rows : nx) + BX - 1) / BX, ((SWAP ? nx : rows) + BY - 1) / BY);
  cudaMemcpy(scratch, u, bytes, cudaMemcpyDeviceToDevice);
  float *from = u, *to = scratch;
  for (int s = 0; s < steps; ++s) {
    step<<<grid, dim3(BX, BY)>>>(from, to, nx, ny, r);
    if (COPY) cudaMemcpy(from, to, bytes, cudaMemcpyDeviceToDevice);
    if (!COPY) std::swap(from, to);
  }
  if (from != u) cudaMemcpy(u, from, bytes, cudaMemcpyDeviceToDevice);
}
