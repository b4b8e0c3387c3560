// Right, but plain: each thread handles consecutive elements, so the loads of a warp lie far apart.
constexpr int kThreads = 256, kRun = 16;

__global__ void by_runs(const float* x, const float* y, float* out, int n, float a) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kRun;
  for (int i = first; i < first + kRun && i < n; ++i) out[i] = a * x[i] + y[i];
}

void scale_and_add(const float* x, const float* y, float* out, int n, float a) {
  by_runs<<<(n + kThreads * kRun - 1) / (kThreads * kRun), kThreads>>>(x, y, out, n, a);
}
