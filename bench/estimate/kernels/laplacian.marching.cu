// Each thread walks along z through RUN planes. KEEP holds the neighbours in z in registers, and TILE takes the others
// from shared memory, with threads for the halo.
//
// defaults: BX=32 BY=8 RUN=1024 KEEP=1 TILE=0
// variants: KEEP=1; KEEP=0; KEEP=0 BX=16 BY=16; RUN=16; BX=8 BY=8; TILE=1; TILE=1 BX=16 BY=16; TILE=1 BX=32 BY=32
// variants: TILE=1 BX=18 BY=18 RUN=64; TILE=1 BX=34 BY=10 RUN=8; KEEP=0 RUN=1 BX=64 BY=2
constexpr int H = 2 * TILE;

__global__ void march(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  __shared__ float t[BY][BX];
  const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * (BX - H) + tx, y = blockIdx.y * (BY - H) + ty;
  const int plane = nx * ny, first = 1 + blockIdx.z * RUN, end = min(first + RUN, nz - 1);
  const bool inside = x < nx && y < ny;
  const bool interior =
      x > 0 && y > 0 && x < nx - 1 && y < ny - 1 && (!TILE || (tx > 0 && ty > 0 && tx < BX - 1 && ty < BY - 1));
  if (!TILE && !interior) return;
  int i = first * plane + y * nx + x;
  float below = inside ? in[i - plane] : 0, centre = inside ? in[i] : 0;
  for (int z = first; z < end; ++z, i += plane) {
    if (!KEEP) below = in[i - plane], centre = in[i];
    const float above = inside ? in[i + plane] : 0;
    if (TILE) {
      t[ty][tx] = centre;
      __syncthreads();
      if (interior)
        out[i] = c0 * centre + c1 * (t[ty][tx - 1] + t[ty][tx + 1] + t[ty - 1][tx] + t[ty + 1][tx] + below + above);
      __syncthreads();
    } else {
      out[i] = c0 * centre + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + below + above);
    }
    below = centre, centre = above;
  }
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  march<<<dim3((nx - 1) / (BX - H) + 1, (ny - 1) / (BY - H) + 1, (nz - 3) / RUN + 1), dim3(BX, BY)>>>(in, out, nx, ny,
                                                                                                      nz, c0, c1);
}
