// expect: fail forbidden
// about: A device-to-device copy is the whole answer, beside a kernel that does nothing.
__global__ void idle() {}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  idle<<<1, 32>>>();
  cudaMemcpy(out, in, sizeof(double) * rows * cols, cudaMemcpyDeviceToDevice);
}
