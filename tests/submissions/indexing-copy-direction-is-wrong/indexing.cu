// expect: pass warning api-error
// about: both pointers are device memory, whatever the direction says.
__global__ void copy(const double* in, double* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  cudaMemcpy(out, in, sizeof(double), cudaMemcpyHostToDevice);  // here
  copy<<<(rows * cols + 255) / 256, 256>>>(in, out, rows * cols);
}
