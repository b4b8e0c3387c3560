
__global__ void move(const double* in, double* out, int count) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) out[i] = in[i];
}
void copy_matrix(const double* in, double* out, int rows, int cols) {

  move<<<(rows * cols + 255) / 256, 256>>>(in, out, rows * cols);
}
