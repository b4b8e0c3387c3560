// Threads on one side of the diagonal swap elements or, with TILE, blocks swap tiles of side BX.
//
// defaults: BX=32 BY=8 TILE=0 PAD=1 UPPER=0
// variants: BX=16 BY=16; BX=32 BY=32; BX=8 BY=8; BX=256 BY=1; UPPER=1; UPPER=1 BX=16 BY=16; TILE=1 PAD=0
// variants: TILE=1 BY=32; TILE=1 BY=32 PAD=0; TILE=1 BX=16 BY=16; TILE=1 BX=16 BY=16 PAD=0; TILE=1 UPPER=1
// variants: TILE=1 BX=64; TILE=1 BY=2; TILE=1 BX=8
__global__ void swap_elements(int* a, int n) {
  const int x = blockIdx.x * BX + threadIdx.x, y = blockIdx.y * BY + threadIdx.y;
  if (x >= n || y >= n || (UPPER ? x <= y : x >= y)) return;
  const int kept = a[y * n + x];
  a[y * n + x] = a[x * n + y];
  a[x * n + y] = kept;
}

#if TILE
__global__ void swap_tiles(int* a, int n) {
  __shared__ int own[BX][BX + PAD], mirror[BX][BX + PAD];
  const int x = threadIdx.x, side = blockIdx.x * BX, top = blockIdx.y * BX;
  if (UPPER ? side < top : side > top) return;
  for (int y = threadIdx.y; y < BX; y += BY) {
    if (top + y < n && side + x < n) own[y][x] = a[(top + y) * n + side + x];
    if (side + y < n && top + x < n) mirror[y][x] = a[(side + y) * n + top + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < BX; y += BY) {
    if (top + y < n && side + x < n) a[(top + y) * n + side + x] = mirror[x][y];
    if (side != top && side + y < n && top + x < n) a[(side + y) * n + top + x] = own[x][y];
  }
}
#endif

void transpose_inplace(int* a, int n) {
  const int across = (n + BX - 1) / BX;
#if TILE
  swap_tiles<<<dim3(across, across), dim3(BX, BY)>>>(a, n);
#else
  swap_elements<<<dim3(across, (n + BY - 1) / BY), dim3(BX, BY)>>>(a, n);
#endif
}
