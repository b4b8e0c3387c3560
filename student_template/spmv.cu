// Lab: spmv
//
// Multiply a sparse matrix (rows x cols, with nnz entries) by a vector: y = A x. The matrix is
// in CSR form: row r has the entries from row_start[r] up to, but not including,
// row_start[r + 1], and entry i is the value val[i] in column col[i]. Rows may be empty. All
// arrays are in device memory; y arrives with unspecified contents.
//
// labs/spmv/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check spmv.cu

__global__ void spmv_kernel(const int* row_start, const int* col, const float* val, const float* x, float* y,
                            int rows) {
  // TODO 1: work out which row this thread helps with, and which of the row's entries it takes.
  // TODO 2: add up this thread's products. Which addresses does its warp read in one turn?
  // TODO 3: add up the sums of the threads that share the row, and store the result once.
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int cols,
          int nnz) {
  // TODO 4: choose a block, and a grid that covers every row.
  const dim3 block(1);
  const dim3 grid(1);
  spmv_kernel<<<grid, block>>>(row_start, col, val, x, y, rows);
}
