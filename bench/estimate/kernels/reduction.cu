// Each thread adds P elements, and a tree adds the threads' sums. TREE 0 picks threads by a remainder, 1 strides
// through the banks, and 2 halves the range. A second launch, and more if need be, adds the blocks' sums.
//
// defaults: B=256 P=1 TREE=2
// variants: TREE=0; TREE=1; TREE=2; TREE=0 B=1024; B=1024; B=64; P=2; P=8; P=64 TREE=0; P=4096
__global__ void add(const float* in, float* out, int n) {
  __shared__ float t[B];
  const unsigned x = threadIdx.x;
  float own = 0;
  for (int p = 0, i = blockIdx.x * B * P + x; p < P && i < n; ++p, i += B) own += in[i];
  t[x] = own;
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    if (TREE == 0 && x % (2 * s) == 0) t[x] += t[x + s];
    if (TREE == 1 && 2 * s * x < B) t[2 * s * x] += t[2 * s * x + s];
    if (TREE == 2 && 2 * s * x < B) t[x] += t[x + (B / 2 >> (__ffs(s) - 1))];
  }
  if (x == 0) out[blockIdx.x] = t[0];
}

void sum(const float* in, float* total, int n) {
  const int blocks = (n - 1) / (B * P) + 1;
  float* sums = total;
  if (blocks > 1) cudaMalloc(&sums, sizeof(float) * blocks);
  add<<<blocks, B>>>(in, sums, n);
  if (blocks == 1) return;
  sum(sums, total, blocks);
  cudaFree(sums);
}
