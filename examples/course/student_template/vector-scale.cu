// x[i] *= factor, for every i below n. The staff launch this kernel, with fewer threads than elements.

__global__ void scale(float* x, float factor, int n) {
  // TODO 1: find this thread's index in the grid, and the number of threads in the grid.
  // TODO 2: scale each element that falls to this thread.
}
