// Each thread keeps TM x TN results of a BM x BN tile. With APART, they lie a block's width apart.
//
// defaults: BM=64 BN=64 BK=16 TM=4 TN=4 APART=0
// variants: BK=16; APART=1; BK=8; BM=32 BN=32 BK=32 TM=4 TN=1; BM=32 BN=32 TM=2 TN=2; BM=32 BN=32 TM=2 TN=2 APART=1
// variants: BK=8 TM=8 TN=1; BM=128 BN=128 BK=8 TM=8 TN=8; BM=128 BN=128 TM=8 TN=8 APART=1; BM=128 TM=8
// variants: TM=8 TN=8 BK=8; BM=16 BN=64 TM=1 APART=1; BM=128 BN=128 BK=32
constexpr int X = BN / TN, Y = BM / TM;

__global__ void __launch_bounds__(X* Y) multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[BM][BK], right[BK][BN];
  const int x = threadIdx.x % X, y = threadIdx.x / X, top = blockIdx.y * BM, side = blockIdx.x * BN;
  const auto row_of = [=](int i) { return APART ? y + i * Y : y * TM + i; };
  const auto col_of = [=](int j) { return APART ? x + j * X : x * TN + j; };
  float sum[TM][TN] = {};
  for (int p = 0; p < k; p += BK) {
    for (int i = threadIdx.x; i < BM * BK; i += X * Y)
      left[i / BK][i % BK] = top + i / BK < m && p + i % BK < k ? a[(top + i / BK) * k + p + i % BK] : 0;
    for (int i = threadIdx.x; i < BK * BN; i += X * Y)
      right[i / BN][i % BN] = p + i / BN < k && side + i % BN < n ? b[(p + i / BN) * n + side + i % BN] : 0;
    __syncthreads();
    for (int q = 0; q < BK; ++q) {
      for (int i = 0; i < TM; ++i) {
        for (int j = 0; j < TN; ++j) sum[i][j] += left[row_of(i)][q] * right[q][col_of(j)];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < TM; ++i) {
#pragma unroll
    for (int j = 0; j < TN; ++j) {
      if (top + row_of(i) < m && side + col_of(j) < n) c[(top + row_of(i)) * n + side + col_of(j)] = sum[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((n + BN - 1) / BN, (m + BM - 1) / BM), X * Y>>>(a, b, c, m, n, k);
}
