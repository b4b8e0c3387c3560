// spmv, reference: a group of lanes for each row.
//
// The lanes of a group read neighbouring entries of their row, so the loads of `col` and `val` are coalesced. Shuffles
// then add up the lanes' sums. A group is smaller than a warp, because a row of 30 entries would give each of 32 lanes
// one load at most, and then five shuffles.

constexpr int lanes_per_row = 8;
constexpr int threads = 256;
constexpr int rows_per_block = threads / lanes_per_row;

__global__ void spmv_kernel(const int* row_start, const int* col, const float* val, const float* x, float* y,
                            int rows) {
  const int row = blockIdx.x * rows_per_block + threadIdx.x / lanes_per_row;
  const int lane = threadIdx.x % lanes_per_row;

  // A group beyond the last row has nothing to add, but stays for the shuffles, whose mask names the whole warp.
  float sum = 0.0f;
  if (row < rows) {
    const int end = row_start[row + 1];
    for (int i = row_start[row] + lane; i < end; i += lanes_per_row) {
      sum += val[i] * x[col[i]];
    }
  }
  for (int distance = lanes_per_row / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance, lanes_per_row);
  }
  // An empty row is stored too, as 0.
  if (row < rows && lane == 0) y[row] = sum;
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int cols,
          int nnz) {
  spmv_kernel<<<(rows + rows_per_block - 1) / rows_per_block, threads>>>(row_start, col, val, x, y, rows);
}
