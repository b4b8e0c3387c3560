// Lab: indexing
//
// Copy a rows x cols matrix of doubles with a kernel that runs on a 2D grid of 2D blocks.
// Both arrays are in device memory, dense and row-major. Each extent is at least 1, and need not
// be a multiple of your block's.
//
// labs/indexing/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check indexing.cu

__global__ void copy_kernel(const double* in, double* out, int rows, int cols) {
  // TODO 1: work out which row and column this thread stands for. Which of the two should
  //         neighbouring threads of a warp differ in?
  // TODO 2: copy that element. What should a thread outside the matrix do?
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  // TODO 3: choose a block, and a grid that covers the matrix at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);
  copy_kernel<<<grid, block>>>(in, out, rows, cols);
}
