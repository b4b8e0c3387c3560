// Copies the elements of in that are less than limit to the front of out, in any order, and returns their number.

__global__ void keep_below_kernel(const int* in, int* out, int n, int limit, int* count) {
  // TODO 1: if this thread's element is kept, take a place in out for it.
  // TODO 3: make only one global atomic for each block.
}

int keep_below(const int* in, int* out, int n, int limit) {
  // TODO 2: allocate and clear a counter, launch the kernel, and return the counter's value.
  return -1;
}
