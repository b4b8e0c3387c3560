// expect: fail wrong-result
// about: The border of out is set to zero instead of being kept.
__global__ void points(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= nx * ny * nz) return;
  int x = i % nx, y = i / nx % ny, z = i / (nx * ny);
  bool inner = x > 0 && y > 0 && z > 0 && x < nx - 1 && y < ny - 1 && z < nz - 1;
  out[i] = !inner ? 0 : c0 * in[i] + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny]);
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  points<<<(nx * ny * nz + 255) / 256, 256>>>(in, out, nx, ny, nz, c0, c1);
}
// help: only the interior
