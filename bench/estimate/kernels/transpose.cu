// No tile. With SWAP the loads are strided, and otherwise the stores. LOOP gives each thread a whole column or row.
//
// defaults: BX=32 BY=8 SWAP=0 LOOP=0
// variants: BX=16 BY=16; BX=32 BY=32; BX=8 BY=8; BX=256 BY=1; BX=8 BY=32; BX=4 BY=64; SWAP=1; SWAP=1 BX=16 BY=16
// variants: SWAP=1 BX=32 BY=32; SWAP=1 BX=256 BY=1; SWAP=1 BX=8 BY=8; LOOP=1 BX=256 BY=1; LOOP=1 SWAP=1 BX=64 BY=1
__global__ void turn(const float* in, float* out, int rows, int cols) {
  const int x = blockIdx.x * BX + threadIdx.x;
  for (int y = blockIdx.y * BY + threadIdx.y; y < (SWAP ? cols : rows); ++y) {
    const int row = SWAP ? x : y, col = SWAP ? y : x;
    if (x < (SWAP ? rows : cols)) out[col * rows + row] = in[row * cols + col];
    if (!LOOP) break;
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 grid(((SWAP ? rows : cols) + BX - 1) / BX, LOOP ? 1 : ((SWAP ? cols : rows) + BY - 1) / BY);
  turn<<<grid, dim3(BX, BY)>>>(in, out, rows, cols);
}
