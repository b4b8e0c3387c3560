// expect: fail wrong-result
// about: Each block scans its own tile, and nothing adds the tiles before it.
__global__ void scan_tile(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  for (int reach = 1; reach < 256; reach *= 2) {
    __syncthreads();
    const unsigned before = threadIdx.x >= reach ? tile[threadIdx.x - reach] : 0;
    __syncthreads();
    tile[threadIdx.x] += before;
  }
  if (i < n) out[i] = tile[threadIdx.x];
}

void scan(const unsigned* in, unsigned* out, int n) { scan_tile<<<(n + 255) / 256, 256>>>(in, out, n); }
