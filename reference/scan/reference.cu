// scan, reference: scan each tile in shared memory, scan the tiles' totals, and add those back.
//
// The totals are a smaller case of the same problem, so the function calls itself until one tile is left.

constexpr int threads = 256;
constexpr int per_thread = 7;  // Odd, so that the threads' runs start in different banks.
constexpr int tile_size = threads * per_thread;

// Scans each tile as if nothing came before it, and notes its total. `in` and `out` may be the same array.
__global__ void scan_tiles(const unsigned* in, unsigned* out, unsigned* totals, int n) {
  __shared__ unsigned tile[tile_size];
  __shared__ unsigned sums[threads];
  const int t = threadIdx.x;
  const unsigned first = blockIdx.x * tile_size;

  // Neighbouring threads load neighbouring elements. Zeros pad the last tile.
  for (int j = 0; j < per_thread; ++j) {
    const int i = j * threads + t;
    tile[i] = first + i < n ? in[first + i] : 0;
  }
  __syncthreads();

  // Each thread scans a run of consecutive elements alone.
  unsigned* run = tile + t * per_thread;
  for (int j = 1; j < per_thread; ++j) run[j] += run[j - 1];
  sums[t] = run[per_thread - 1];
  __syncthreads();

  // The block scans the runs' totals in doubling steps.
  for (int distance = 1; distance < threads; distance *= 2) {
    const unsigned earlier = t >= distance ? sums[t - distance] : 0;
    __syncthreads();  // Everyone has read before anyone writes.
    sums[t] += earlier;
    __syncthreads();  // Everyone has written before anyone reads again.
  }

  const unsigned before_run = t > 0 ? sums[t - 1] : 0;
  for (int j = 0; j < per_thread; ++j) run[j] += before_run;
  __syncthreads();

  for (int j = 0; j < per_thread; ++j) {
    const int i = j * threads + t;
    if (first + i < n) out[first + i] = tile[i];
  }
  if (t == 0) totals[blockIdx.x] = sums[threads - 1];
}

// The first tile is right already, so block b mends tile b + 1.
__global__ void add_earlier_tiles(unsigned* out, const unsigned* scanned_totals, int n) {
  const unsigned first = (blockIdx.x + 1) * tile_size;
  const unsigned before_tile = scanned_totals[blockIdx.x];
  for (int j = 0; j < per_thread; ++j) {
    const unsigned i = first + j * threads + threadIdx.x;
    if (i < n) out[i] += before_tile;
  }
}

void scan(const unsigned* in, unsigned* out, int n) {
  const int tiles = (n - 1) / tile_size + 1;
  unsigned* totals = nullptr;
  cudaMalloc(&totals, tiles * sizeof(unsigned));
  scan_tiles<<<tiles, threads>>>(in, out, totals, n);
  if (tiles > 1) {
    scan(totals, totals, tiles);
    add_earlier_tiles<<<tiles - 1, threads>>>(out, totals, n);
  }
  cudaFree(totals);
}
