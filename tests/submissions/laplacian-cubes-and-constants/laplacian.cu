// expect: pass technique
// about: Blocks of 8 x 8 x 8 threads load a cube with its halo; the weights are in constant memory.
__constant__ float weights[2];

__global__ void cubes(const float* __restrict__ in, float* __restrict__ out, int nx, int ny, int nz) {
  __shared__ float cube[8][8][8];
  int a = threadIdx.x, b = threadIdx.y, c = threadIdx.z;
  int x = blockIdx.x * 6 + a, y = blockIdx.y * 6 + b, z = blockIdx.z * 6 + c;
  size_t i = (size_t(z) * ny + y) * nx + x;
  if (x < nx && y < ny && z < nz) cube[c][b][a] = in[i];
  __syncthreads();
  if (min(a, min(b, c)) == 0 || max(a, max(b, c)) == 7 || x >= nx - 1 || y >= ny - 1 || z >= nz - 1) return;
  out[i] = weights[0] * cube[c][b][a] + weights[1] * (cube[c][b][a - 1] + cube[c][b][a + 1] + cube[c][b - 1][a] +
                                                      cube[c][b + 1][a] + cube[c - 1][b][a] + cube[c + 1][b][a]);
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  float host[2] = {c0, c1};
  cudaMemcpyToSymbol(weights, host, sizeof host);
  cubes<<<dim3((nx + 3) / 6, (ny + 3) / 6, (nz + 3) / 6), dim3(8, 8, 8)>>>(in, out, nx, ny, nz);
}
