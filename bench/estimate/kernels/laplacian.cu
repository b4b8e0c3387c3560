// One thread a point. SWAP lets threadIdx.x run along z. TILE 1 has threads for the halo, and TILE 2 loads it in a
// loop.
//
// defaults: BX=8 BY=8 BZ=8 SWAP=0 TILE=0
// variants: BX=8; BX=32 BY=4 BZ=4; BX=16 BY=16 BZ=1; BX=4 BY=4 BZ=4; BX=128 BY=1 BZ=1; BX=10 BY=10 BZ=10
// variants: BX=16 BY=8 BZ=8; SWAP=1; SWAP=1 BX=32 BY=4 BZ=2; TILE=1; TILE=1 BX=10 BY=10 BZ=10; TILE=1 BX=32 BY=8 BZ=4
// variants: TILE=1 SWAP=1; TILE=2; TILE=2 BX=32 BY=4 BZ=4; TILE=2 BX=16 BY=8 BZ=2; TILE=2 BX=32 BY=8 BZ=1
constexpr int H = TILE == 1 ? 2 : 0;

__global__ void apply(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;
  const int a = blockIdx.x * (BX - H) + tx, y = blockIdx.y * (BY - H) + ty, b = blockIdx.z * (BZ - H) + tz;
  const int x = SWAP ? b : a, z = SWAP ? a : b, i = (z * ny + y) * nx + x;
  const bool interior = x > 0 && y > 0 && z > 0 && x < nx - 1 && y < ny - 1 && z < nz - 1;
#if TILE == 0
  if (interior)
    out[i] = c0 * in[i] + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny]);
#else
  constexpr int W = BX + 2 - H, D = BY + 2 - H, P = W * D;
  __shared__ float t[P * (BZ + 2 - H)];
  const int own = TILE == 1 ? tz * P + ty * W + tx : (tz + 1) * P + (ty + 1) * W + tx + 1;
  if (TILE == 1 && x < nx && y < ny && z < nz) t[own] = in[i];
  for (int j = (tz * BY + ty) * BX + tx; TILE == 2 && j < P * (BZ + 2); j += BX * BY * BZ) {
    const int gx = x - tx - 1 + j % W, gy = y - ty - 1 + j / W % D, gz = z - tz - 1 + j / P;
    if (gx >= 0 && gy >= 0 && gz >= 0 && gx < nx && gy < ny && gz < nz) t[j] = in[(gz * ny + gy) * nx + gx];
  }
  __syncthreads();
  if (TILE == 1 && (tx == 0 || ty == 0 || tz == 0 || tx == BX - 1 || ty == BY - 1 || tz == BZ - 1)) return;
  if (interior)
    out[i] = c0 * t[own] + c1 * (t[own - 1] + t[own + 1] + t[own - W] + t[own + W] + t[own - P] + t[own + P]);
#endif
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const dim3 grid(((SWAP ? nz : nx) - 1) / (BX - H) + 1, (ny - 1) / (BY - H) + 1,
                  ((SWAP ? nx : nz) - 1) / (BZ - H) + 1);
  apply<<<grid, dim3(BX, BY, BZ)>>>(in, out, nx, ny, nz, c0, c1);
}
