// A copy on a 2D grid. SWAP lets threadIdx.x pick the row. GX and GY fix the grid, so that threads loop.
//
// defaults: BX=32 BY=8 SWAP=0 GX=0 GY=0
// variants: BX=16 BY=16; BX=32 BY=32; BX=8 BY=8; BX=256 BY=1; BX=32 BY=1; BX=4 BY=4; BX=10 BY=10; BX=1 BY=64
// variants: BX=1 BY=1; BX=64 BY=4; SWAP=1 BX=16 BY=16; SWAP=1 BX=32 BY=32; SWAP=1 BX=8 BY=8; SWAP=1 BX=128 BY=1
// variants: GX=1 GY=1 BX=32 BY=32; GX=4 GY=4; GX=16 GY=16 BX=16 BY=16; GX=64 GY=64; GX=1 BX=1 BY=128
// variants: GY=1 BX=128 BY=1; GX=8 GY=8 SWAP=1 BX=16 BY=16; GX=1 BX=256 BY=1
__global__ void copy(const double* in, double* out, int rows, int cols) {
  const int x0 = blockIdx.x * BX + threadIdx.x, y0 = blockIdx.y * BY + threadIdx.y;
  const int width = SWAP ? rows : cols, height = SWAP ? cols : rows;
  for (int y = y0; y < height; y += gridDim.y * BY) {
    for (int x = x0; x < width; x += gridDim.x * BX) {
      const int i = SWAP ? x * cols + y : y * cols + x;
      out[i] = in[i];
      if (!GX) break;
    }
    if (!GY) break;
  }
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  const int width = SWAP ? rows : cols, height = SWAP ? cols : rows;
  const dim3 grid(GX ? GX : (width + BX - 1) / BX, GY ? GY : (height + BY - 1) / BY);
  copy<<<grid, dim3(BX, BY)>>>(in, out, rows, cols);
}
