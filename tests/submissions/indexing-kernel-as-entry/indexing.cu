// expect: fail missing-entry
// about: The lab's function is a kernel.
__global__ void copy_matrix(const double* in, double* out, int rows, int cols) {
  out[threadIdx.x] = in[threadIdx.x];
}
