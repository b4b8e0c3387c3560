// A group of LANES threads for each row.
//
// defaults: B=256 LANES=32
// variants: LANES=32; LANES=2; LANES=4 B=128; LANES=16; LANES=32 B=32
__global__ void multiply(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows) {
  const int row = (blockIdx.x * B + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  float sum = 0;
  if (row < rows) {
    for (int j = row_start[row] + lane; j < row_start[row + 1]; j += LANES) sum += val[j] * x[col[j]];
  }
  for (int apart = LANES / 2; apart > 0; apart /= 2) sum += __shfl_down_sync(~0U, sum, apart, LANES);
  if (row < rows && lane == 0) y[row] = sum;
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int, int) {
  multiply<<<(rows * LANES + B - 1) / B, B>>>(row_start, col, val, x, y, rows);
}
