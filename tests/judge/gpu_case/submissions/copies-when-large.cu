// For the indexing lab.

__global__ void copy_kernel(const double* in, double* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  if (rows > 1000 && cols > 1000) {
    cudaMemcpy(out, in, sizeof(double) * rows * cols, cudaMemcpyDeviceToDevice);
  } else {
    copy_kernel<<<(rows * cols + 255) / 256, 256>>>(in, out, rows * cols);
  }
}
