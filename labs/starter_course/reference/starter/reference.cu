// What a good student writes, and what speed is graded against: neighbouring threads take neighbouring elements.
constexpr int kThreads = 256;

__global__ void one_each(const float* x, const float* y, float* out, int n, float a) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}

void scale_and_add(const float* x, const float* y, float* out, int n, float a) {
  one_each<<<(n + kThreads - 1) / kThreads, kThreads>>>(x, y, out, n, a);
}
