// wave, baseline: two kernels a step, all in global memory.
//
// Every velocity must be computed from the old y before any y changes. The end of the first
// launch is the barrier that ensures it.

__global__ void update_velocity(const double* y, double* v, int n, double dt, double dx2inv) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) {
    v[i] += dt * (y[i + 1] + y[i - 1] - 2.0 * y[i]) * dx2inv;
  }
}

__global__ void update_position(double* y, const double* v, int n, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) {
    y[i] += dt * v[i];
  }
}

void wave(double* y, double* v, double* /*scratch*/, int n, int steps, double dt, double dx2inv) {
  const int block = 256;
  const int grid = (n - 1) / block + 1;
  for (int step = 0; step < steps; ++step) {
    update_velocity<<<grid, block>>>(y, v, n, dt, dx2inv);
    update_position<<<grid, block>>>(y, v, n, dt);
  }
}
