// Square tiles of side T. PAD widens their rows, FLIP stores the tile of b transposed, and G fixes the grid's side.
//
// defaults: T=16 SWAP=0 PAD=0 FLIP=0 G=0
// variants: T=32; T=8; T=4; T=12; T=20; T=24; PAD=1; T=32 PAD=1; SWAP=1; SWAP=1 T=32; SWAP=1 PAD=1; SWAP=1 T=8
// variants: FLIP=1; FLIP=1 T=32; FLIP=1 T=32 PAD=1; G=8; G=16; G=4 T=32
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[T][T + PAD], right[T][T + PAD];
  const int x = SWAP ? threadIdx.y : threadIdx.x, y = SWAP ? threadIdx.x : threadIdx.y;
  for (int top = blockIdx.y * T; top < m; top += G ? G * T : m) {
    for (int side = blockIdx.x * T; side < n; side += G ? G * T : n) {
      const int row = top + y, col = side + x;
      float sum = 0;
      for (int p = 0; p < k; p += T) {
        left[y][x] = row < m && p + x < k ? a[row * k + p + x] : 0;
        (FLIP ? right[x][y] : right[y][x]) = col < n && p + y < k ? b[(p + y) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < T; ++i) sum += left[y][i] * (FLIP ? right[x][i] : right[i][x]);
        __syncthreads();
      }
      if (row < m && col < n) c[row * n + col] = sum;
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<G ? dim3(G, G) : dim3((n + T - 1) / T, (m + T - 1) / T), dim3(T, T)>>>(a, b, c, m, n, k);
}
