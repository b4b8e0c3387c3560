// expect: pass technique
// about: The classroom method: an 18 x 18 block loads a plane with its halo, and the inner 16 x 16 threads compute.
__global__ void planes(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  __shared__ float tile[18][18];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
  bool computes = tx > 0 && tx < 17 && ty > 0 && ty < 17 && x < nx - 1 && y < ny - 1;
  for (int z = 1; z < nz - 1; ++z) {
    int i = (z * ny + y) * nx + x;
    if (x < nx && y < ny) tile[ty][tx] = in[i];
    __syncthreads();
    if (computes) {
      out[i] = c0 * tile[ty][tx] + c1 * (tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] +
                                         in[i - nx * ny] + in[i + nx * ny]);
    }
    __syncthreads();
  }
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  planes<<<dim3((nx + 13) / 16, (ny + 13) / 16), dim3(18, 18)>>>(in, out, nx, ny, nz, c0, c1);
}
