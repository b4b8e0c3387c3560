// expect: pass warning launch-error
// about: At n = 1 there is no pair to swap, and the grid is empty.
__global__ void swap_pairs(int* a, int n) {
  int row = blockIdx.x + 1;
  for (int col = threadIdx.x; col < row; col += blockDim.x) {
    int kept = a[row * n + col];
    a[row * n + col] = a[col * n + row];
    a[col * n + row] = kept;
  }
}

void transpose_inplace(int* a, int n) {
  swap_pairs<<<n - 1, 128>>>(a, n); // here
}
