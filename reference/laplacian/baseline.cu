// laplacian, baseline: one thread a point, seven loads from global memory.

__global__ void laplacian_kernel(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1) {
    const int plane = nx * ny;
    const int i = z * plane + y * nx + x;
    out[i] = c0 * in[i] + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
  }
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const dim3 block(32, 8);
  const dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y, nz);
  laplacian_kernel<<<grid, block>>>(in, out, nx, ny, nz, c0, c1);
}
