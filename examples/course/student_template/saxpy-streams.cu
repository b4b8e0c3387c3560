// y[i] = a * x[i] + y[i], for every i below n. Both arrays are in pinned host memory.

__global__ void saxpy_kernel(const float* x, float* y, float a, int n) {
  // TODO 1: find this thread's element, and compute it if it exists.
}

void saxpy(const float* x, float* y, float a, int n) {
  // TODO 2: allocate device memory, copy x and y there, launch the kernel, and copy y back.
  // TODO 3: do that in chunks, on several streams, and wait for them all before you return.
}
