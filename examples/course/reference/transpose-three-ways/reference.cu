// A thread for each element; then a shared tile; then a tile with one more column, which shifts each row by a bank.
constexpr int kSide = 32, kBlockRows = 8;

__global__ void one_each(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

template <int kPadding>
__global__ void through_tile(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kSide][kSide + kPadding];
  const int left = blockIdx.x * kSide, top = blockIdx.y * kSide, x = threadIdx.x;
  for (int y = threadIdx.y; y < kSide; y += kBlockRows) {
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < kSide; y += kBlockRows) {
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

static dim3 grid_of(int rows, int cols, int rows_per_block) {
  return dim3((cols + kSide - 1) / kSide, (rows + rows_per_block - 1) / rows_per_block);
}

void naive(const float* in, float* out, int rows, int cols) {
  one_each<<<grid_of(rows, cols, kBlockRows), dim3(kSide, kBlockRows)>>>(in, out, rows, cols);
}

void tiled(const float* in, float* out, int rows, int cols) {
  through_tile<0><<<grid_of(rows, cols, kSide), dim3(kSide, kBlockRows)>>>(in, out, rows, cols);
}

void padded(const float* in, float* out, int rows, int cols) {
  through_tile<1><<<grid_of(rows, cols, kSide), dim3(kSide, kBlockRows)>>>(in, out, rows, cols);
}
