// out[i] = a * x[i] + y[i], for every i below n. Check your work with `gridmark check starter.cu`.

__global__ void scale_and_add_kernel(const float* x, const float* y, float* out, int n, float a) {
  // TODO 1: find this thread's element, and compute it if it exists.
}

void scale_and_add(const float* x, const float* y, float* out, int n, float a) {
  // TODO 2: launch enough threads for every n.
  scale_and_add_kernel<<<1, 1>>>(x, y, out, n, a);
}
