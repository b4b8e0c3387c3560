// expect: pass plain
// about: The host reads the row starts to order the rows by length, and kernels do all the arithmetic.
#include <algorithm>
#include <numeric>
#include <vector>

__global__ void by_row(const int* order, const int* row_start, const int* col, const float* val, const float* x, float* y, int rows) {
  const int turn = blockIdx.x * 256 + threadIdx.x;
  if (turn >= rows) return;
  const int row = order[turn];
  float sum = 0;
  for (int i = row_start[row]; i < row_start[row + 1]; ++i) sum += val[i] * x[col[i]];
  y[row] = sum;
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int, int) {
  std::vector<int> starts(rows + 1), order(rows);
  cudaMemcpy(starts.data(), row_start, starts.size() * sizeof(int), cudaMemcpyDeviceToHost);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return starts[a + 1] - starts[a] > starts[b + 1] - starts[b]; });
  int* own;
  cudaMalloc(&own, rows * sizeof(int));
  cudaMemcpy(own, order.data(), rows * sizeof(int), cudaMemcpyHostToDevice);
  by_row<<<(rows + 255) / 256, 256>>>(own, row_start, col, val, x, y, rows);
  cudaFree(own);
}
