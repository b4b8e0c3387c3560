// heat-global, tuned: several steps for each pass through memory, with the plate in registers.
//
// One step does five operations for every 8 bytes that it moves, so the plain kernel waits on memory. The cure is to
// move less: a block loads a tile once, takes several steps on it, and stores it once.
//
// The block does not know the values around its tile after the first step, so errors creep in from the tile's edge, one
// cell a step. It therefore loads a halo as wide as the number of steps, and stores only the core inside the halo.
// Neighbouring tiles overlap and repeat a little arithmetic, but never have to wait for one another.
//
// The tile lives in registers. A warp owns a band of rows, and each lane four adjacent columns of the band. Most of a
// cell's neighbours are then in the same thread. Those to the side come from the next lane by a shuffle, and only a
// band's first and last rows go through shared memory.

#include <utility>

constexpr int halo = 11;  // Also the most steps in one pass.
constexpr int warps = 8;
constexpr int band_rows = 16;
constexpr int blocks_per_sm = 2;
constexpr int lane_cols = 4;
constexpr int tile_cols = 32 * lane_cols;
constexpr int tile_rows = warps * band_rows;
constexpr int core_cols = tile_cols - 2 * halo;
constexpr int core_rows = tile_rows - 2 * halo;
constexpr unsigned all_lanes = 0xffffffff;

using Band = float4[band_rows];  // One lane's part of it.

__device__ __forceinline__ int clamp_index(int index, int size) { return max(0, min(index, size - 1)); }

// Loads the band whose corner is (x0, y0). A cell outside the plate repeats the nearest one inside. Its value does not
// matter, because the fixed border lies between it and the interior.
//
// If each lane loaded its own columns, a warp would read every fourth float. So neighbouring lanes load neighbouring
// cells, and each row is then dealt out through `staging`, the warp's own row of shared memory.
__device__ __forceinline__ void load_band(Band& band, float4* staging, const float* __restrict__ plate, int nx, int ny,
                                          int x0, int y0) {
  const int lane = threadIdx.x;
  float cells[band_rows][lane_cols];
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
    const int row = clamp_index(y0 + i, ny) * nx;
#pragma unroll
    for (int j = 0; j < lane_cols; ++j) cells[i][j] = plate[row + clamp_index(x0 + 32 * j + lane, nx)];
  }
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
#pragma unroll
    for (int j = 0; j < lane_cols; ++j) reinterpret_cast<float*>(staging)[32 * j + lane] = cells[i][j];
    __syncwarp();  // Each lane is about to read what other lanes wrote.
    band[i] = staging[lane];
    __syncwarp();  // No lane may write the next row while another still reads this one.
  }
}

__device__ __forceinline__ float next_value(float centre, float left, float right, float up, float down, float rate,
                                            bool moves) {
  const float curvature = fmaf(-4.0f, centre, up + down + left + right);
  return moves ? fmaf(rate, curvature, centre) : centre;
}

// Takes one step. `above` and `below` are the rows next to the band. A column stays fixed if its rate is zero, and row
// i if bit i of `moving_rows` is clear.
__device__ __forceinline__ void step_band(Band& band, float4 above, float4 below, float4 rate, unsigned moving_rows) {
  float4 up = above;
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
    const float4 row = band[i];
    const float4 down = i + 1 < band_rows ? band[i + 1] : below;
    // The outermost lanes get their own values back. That is wrong, but only as wrong as the halo allows.
    const float left = __shfl_up_sync(all_lanes, row.w, 1);
    const float right = __shfl_down_sync(all_lanes, row.x, 1);
    const bool moves = moving_rows >> i & 1;
    band[i].x = next_value(row.x, left, row.y, up.x, down.x, rate.x, moves);
    band[i].y = next_value(row.y, row.x, row.z, up.y, down.y, rate.y, moves);
    band[i].z = next_value(row.z, row.y, row.w, up.z, down.z, rate.z, moves);
    band[i].w = next_value(row.w, row.z, right, up.w, down.w, rate.w, moves);
    up = row;
  }
}

// Stores the part of a band that lies in both the core and the plate. Each row goes back through `staging`.
__device__ __forceinline__ void store_band(const Band& band, float4* staging, float* __restrict__ plate, int nx, int ny,
                                           int tile_x, int tile_y) {
  const int lane = threadIdx.x;
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
    const int row = threadIdx.y * band_rows + i;
    if (row < halo || row >= halo + core_rows || tile_y + row >= ny) continue;
    staging[lane] = band[i];
    __syncwarp();  // Each lane is about to read what other lanes wrote.
#pragma unroll
    for (int first = halo; first < halo + core_cols; first += 32) {
      const int col = first + lane;
      if (col < halo + core_cols && tile_x + col < nx) {
        plate[(tile_y + row) * nx + tile_x + col] = reinterpret_cast<const float*>(staging)[col];
      }
    }
    __syncwarp();  // No lane may write the next row while another still reads this one.
  }
}

// Where the warps publish their bands' outer rows. Steps alternate between two sets of rows. A fast warp can then
// publish its next rows while a slow one still reads these, and one barrier a step is enough.
struct Exchange {
  float4 first_rows[2][warps][32];
  float4 last_rows[2][warps][32];
};

// Takes `steps` steps on a block's tile. This lane's cells start at (x0, y0). With HasBorder, the cells that are not
// interior stay as they are; without it, all must be interior.
template <bool HasBorder>
__device__ __forceinline__ void advance(Exchange& exchange, Band& band, int x0, int y0, int nx, int ny, int steps,
                                        float r) {
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const auto rate_at = [&](int x) { return !HasBorder || (x > 0 && x < nx - 1) ? r : 0.0f; };
  const float4 rate = make_float4(rate_at(x0), rate_at(x0 + 1), rate_at(x0 + 2), rate_at(x0 + 3));
  // Lane i answers for row i of the band, and the ballot gathers the answers into one word.
  static_assert(band_rows <= 32);
  const unsigned moving_rows = HasBorder ? __ballot_sync(all_lanes, y0 + lane > 0 && y0 + lane < ny - 1) : ~0u;

#pragma unroll 2
  for (int step = 0; step < steps; ++step) {
    const int set = step % 2;
    exchange.first_rows[set][warp][lane] = band[0];
    exchange.last_rows[set][warp][lane] = band[band_rows - 1];
    __syncthreads();  // Each warp is about to read its neighbours' rows.
    const float4 above = exchange.last_rows[set][max(warp - 1, 0)][lane];
    const float4 below = exchange.first_rows[set][min(warp + 1, warps - 1)][lane];
    step_band(band, above, below, rate, moving_rows);
  }
}

__global__ void __launch_bounds__(32 * warps, blocks_per_sm)
    heat_pass(const float* __restrict__ current, float* __restrict__ next, int nx, int ny, int steps, float r) {
  __shared__ Exchange exchange;
  __shared__ float4 staging[warps][32];

  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int tile_x = static_cast<int>(blockIdx.x) * core_cols - halo;
  const int tile_y = static_cast<int>(blockIdx.y) * core_rows - halo;
  const int x0 = tile_x + lane * lane_cols;
  const int y0 = tile_y + warp * band_rows;

  Band band;
  load_band(band, staging[warp], current, nx, ny, tile_x, y0);

  // Only the outermost tiles pay for watching the border. The whole block takes one branch, as its barriers require.
  if (tile_x > 0 && tile_x + tile_cols < nx && tile_y > 0 && tile_y + tile_rows < ny) {
    advance<false>(exchange, band, x0, y0, nx, ny, steps, r);
  } else {
    advance<true>(exchange, band, x0, y0, nx, ny, steps, r);
  }
  store_band(band, staging[warp], next, nx, ny, tile_x, tile_y);
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  const dim3 block(32, warps);
  const dim3 grid((nx + core_cols - 1) / core_cols, (ny + core_rows - 1) / core_rows);

  // An even number of passes ends in u. They share the steps evenly; a pass of no steps is a plain copy.
  const int passes = 2 * ((steps - 1) / (2 * halo) + 1);
  float* current = u;
  float* next = scratch;
  for (int pass = 0; pass < passes; ++pass) {
    heat_pass<<<grid, block>>>(current, next, nx, ny, steps / passes + (pass < steps % passes), r);
    std::swap(current, next);
  }
}
