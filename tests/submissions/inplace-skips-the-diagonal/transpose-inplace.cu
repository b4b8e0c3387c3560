// expect: fail wrong-result
// about: only the blocks below the diagonal do anything, so small matrices do not change at all.
// help: its own mirror image
__global__ void exchange(int* a, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (blockIdx.x >= blockIdx.y || y >= n) return;
  int lower = a[y * n + x];
  a[y * n + x] = a[x * n + y];
  a[x * n + y] = lower;
}

void transpose_inplace(int* a, int n) { exchange<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, n); }
