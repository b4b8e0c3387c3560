// expect: fail race
// about: A warp barrier leaves the seams between warps unordered; hides when n is at most 32.
__global__ void accelerate(const double* y, double* v, int n, double dt, double dx2inv) {
  __shared__ double tile[258];
  int t = threadIdx.x + 1, i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) tile[t] = y[i]; // here
  if (t == 1 && i > 0) tile[0] = y[i - 1];
  if (t == 256 && i + 1 < n) tile[257] = y[i + 1];
  __syncwarp();
  if (i > 0 && i < n - 1) v[i] += dt * (tile[t + 1] + tile[t - 1] - 2 * tile[t]) * dx2inv; // here
}

__global__ void displace(double* y, const double* v, int n, double dt) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i > 0 && i < n - 1) y[i] += dt * v[i];
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  for (int s = 0; s < steps; ++s) {
    accelerate<<<(n + 255) / 256, 256>>>(y, v, n, dt, dx2inv);
    displace<<<(n + 255) / 256, 256>>>(y, v, n, dt);
  }
}
