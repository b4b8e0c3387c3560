// spmv, baseline: one thread for each row.
//
// The threads of a warp read addresses a whole row apart, and all of them wait for the one with the longest row.

__global__ void spmv_kernel(const int* row_start, const int* col, const float* val, const float* x, float* y,
                            int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0.0f;
    for (int i = row_start[row]; i < row_start[row + 1]; ++i) {
      sum += val[i] * x[col[i]];
    }
    y[row] = sum;
  }
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int cols,
          int nnz) {
  const int threads = 256;
  spmv_kernel<<<(rows + threads - 1) / threads, threads>>>(row_start, col, val, x, y, rows);
}
