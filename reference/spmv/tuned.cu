// spmv, tuned: every block takes the same number of entries, whatever rows they are in.
//
// Nearly all of the bytes are in `col` and `val`, so the aim is to read those two arrays as fast as a plain sum would.
// They are cut into equal tiles. A block's loads are then aligned, do not wait for `row_start`, and are all issued
// before the first is used. Only when the products lie in shared memory does the block look at rows: a thread adds up
// a short row, and a warp a long one. A row that reaches into several tiles is put together by atomic additions, so the
// last bits of its sum may differ from run to run.
//
// A first, short kernel tells each tile which rows it has. In the second, only x is worth keeping in the caches, so
// the other arrays go through __ldcs and __stcs, which mark their lines as the first to be dropped.

constexpr int threads = 256;
constexpr int entries_per_thread = 16;
constexpr int tile_entries = threads * entries_per_thread;
constexpr int longest_short_row = 96;
constexpr int rows_per_finder = 4;
constexpr unsigned whole_warp = 0xffffffff;
#if __CUDA_ARCH__ >= 800
constexpr int blocks_per_sm = 5;  // As many as leave a thread the registers for all of its loads.
#else
constexpr int blocks_per_sm = 4;  // As many as fit.
#endif

// Tile t gets the rows from first_row[t] to first_row[t + 1], both included. A row that two tiles share is the one that
// holds the later tile's first entry. Its element of y is cleared here, so that the tiles can add to it.
__global__ void __launch_bounds__(threads)
    find_first_rows(const int* __restrict__ row_start, unsigned* __restrict__ first_row, float* __restrict__ y,
                    unsigned rows, int tiles) {
  const unsigned row0 = (blockIdx.x * threads + threadIdx.x) * rows_per_finder;
  if (row0 >= rows) return;
  unsigned start[rows_per_finder + 1];
#pragma unroll
  for (int i = 0; i <= rows_per_finder; ++i) start[i] = row_start[min(row0 + i, rows)];
#pragma unroll
  for (int i = 0; i < rows_per_finder; ++i) {
    unsigned tile = (start[i] + tile_entries - 1) / tile_entries;
    if (tile * tile_entries >= start[i + 1]) continue;
    y[row0 + i] = 0.0f;
    // The first tile also takes any empty rows before its first entry, and the last tile those after its last.
    for (; tile * tile_entries < start[i + 1]; ++tile) first_row[tile] = tile == 0 ? 0 : row0 + i;
  }
  if (row0 == 0) first_row[tiles] = rows - 1;
}

// A row's entries, counted from the tile's first. They may reach beyond the tile at either end.
struct Span {
  int begin;
  int end;
};

// Adds up a span of the products for each lane. The whole warp must call this.
__device__ __forceinline__ float add_up(const float* products, Span span) {
  const int lane = threadIdx.x % 32;
  const bool is_long = span.end - span.begin > longest_short_row;
  float sum = 0.0f;
  if (!is_long) {
#pragma unroll 4
    for (int i = span.begin; i < span.end; ++i) sum += products[i];
  }
  for (unsigned waiting = __ballot_sync(whole_warp, is_long); waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(waiting) - 1;
    const int begin = __shfl_sync(whole_warp, span.begin, owner);
    const int end = __shfl_sync(whole_warp, span.end, owner);
    float part = 0.0f;
#pragma unroll 8
    for (int i = begin + lane; i < end; i += 32) part += products[i];
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) part += __shfl_xor_sync(whole_warp, part, distance);
    if (lane == owner) sum = part;
  }
  return sum;
}

__global__ void __launch_bounds__(threads, blocks_per_sm)
    multiply(const int* __restrict__ row_start, const int* __restrict__ col, const float* __restrict__ val,
             const float* __restrict__ x, float* __restrict__ y, const unsigned* __restrict__ first_row, int nnz) {
  __shared__ float products[tile_entries];
  const int first_entry = blockIdx.x * tile_entries;
  const int entries = min(tile_entries, nnz - first_entry);
  const unsigned last_row = first_row[blockIdx.x + 1];
  unsigned row = first_row[blockIdx.x] + threadIdx.x;
  const auto span_of = [&](unsigned r) {
    if (r > last_row) return Span{0, 0};
    return Span{__ldcs(row_start + r) - first_entry, __ldcs(row_start + r + 1) - first_entry};
  };
  col += first_entry;
  val += first_entry;

  Span span;
  if (entries == tile_entries) {
    int cols[entries_per_thread];
    float vals[entries_per_thread];
#pragma unroll
    for (int i = 0; i < entries_per_thread; ++i) {
      cols[i] = __ldcs(col + threadIdx.x + i * threads);
      vals[i] = __ldcs(val + threadIdx.x + i * threads);
    }
    span = span_of(row);
#pragma unroll
    for (int i = 0; i < entries_per_thread; ++i) products[threadIdx.x + i * threads] = vals[i] * x[cols[i]];
  } else {
    span = span_of(row);
    for (int i = threadIdx.x; i < entries; i += threads) products[i] = val[i] * x[col[i]];
  }
  __syncthreads();  // Each thread is about to read products that other threads wrote.

  // A warp goes on for as long as its first lane has a row.
  for (; row - threadIdx.x % 32 <= last_row; row += threads) {
    const Span next = span_of(row + threads);
    const Span inside = {max(span.begin, 0), min(span.end, entries)};
    const float sum = add_up(products, inside);
    if (span.begin < 0 || span.end > entries) {
      if (inside.begin < inside.end) atomicAdd(y + row, sum);
    } else if (row <= last_row) {
      __stcs(y + row, sum);
    }
    span = next;
  }
}

void spmv(const int* row_start, const int* col, const float* val, const float* x, float* y, int rows, int cols,
          int nnz) {
  const int tiles = (nnz - 1) / tile_entries + 1;
  unsigned* first_row = nullptr;
  cudaMalloc(&first_row, sizeof(unsigned) * (tiles + 1));
  find_first_rows<<<(rows - 1) / (threads * rows_per_finder) + 1, threads>>>(row_start, first_row, y, rows, tiles);
  multiply<<<tiles, threads>>>(row_start, col, val, x, y, first_row, nnz);
  cudaFree(first_row);  // This waits for the launches.
}
