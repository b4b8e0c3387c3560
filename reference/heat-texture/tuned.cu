// heat-texture, tuned: several steps for each pass through memory, with four cells to a texel.
//
// A texture does not make one step faster: on today's GPUs it goes through the same cache as an ordinary load. What
// pays is to move less. A block fetches a tile once, takes several steps on it, and stores it once.
//
// The block does not know the values around its tile after the first step, so errors creep in from the tile's edge, one
// cell a step. It therefore fetches a halo as wide as the number of steps, and stores only the core inside the halo.
//
// The tile lives in registers. A warp owns a band of rows, and each lane four adjacent columns of the band. Neighbours
// to the side come from the next lane by a shuffle, and only a band's first and last rows go through shared memory.
//
// The texture earns its keep in two ways. Its padded rows are aligned, so a lane's four columns are one float4 texel
// and one store. And it clamps coordinates, so a tile that hangs over the plate's edge needs no checks to fetch.

#include <utility>

constexpr int halo = 16;  // Also the most steps in one pass. A whole number of texels.
constexpr int warps = 8;
constexpr int band_rows = 16;
constexpr int blocks_per_sm = 2;
constexpr int texel_cols = 4;
constexpr int halo_texels = halo / texel_cols;
constexpr int core_texels = 32 - 2 * halo_texels;
constexpr int tile_cols = 32 * texel_cols;
constexpr int tile_rows = warps * band_rows;
constexpr int core_rows = tile_rows - 2 * halo;
constexpr unsigned all_lanes = 0xffffffff;

using Band = float4[band_rows];  // One lane's part of it.

// The plate in padded rows, with a texture that reads them.
struct Plate {
  float4* texels;
  size_t pitch_texels;
  cudaTextureObject_t texture;
};

static Plate create_plate(int width_texels, int ny) {
  Plate plate = {};
  size_t pitch_bytes = 0;
  cudaMallocPitch(&plate.texels, &pitch_bytes, sizeof(float4) * width_texels, ny);
  plate.pitch_texels = pitch_bytes / sizeof(float4);

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = plate.texels;
  resource.res.pitch2D.desc = cudaCreateChannelDesc<float4>();
  resource.res.pitch2D.width = width_texels;
  resource.res.pitch2D.height = ny;
  resource.res.pitch2D.pitchInBytes = pitch_bytes;

  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = cudaAddressModeClamp;
  sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModePoint;
  sampling.readMode = cudaReadModeElementType;

  cudaCreateTextureObject(&plate.texture, &resource, &sampling, nullptr);
  return plate;
}

static void destroy_plate(const Plate& plate) {
  cudaDestroyTextureObject(plate.texture);
  cudaFree(plate.texels);
}

// Copies u into padded rows. Unlike cudaMemcpy2D, it also fills the rest of a row's last texel, which will be fetched.
__global__ void pad_rows(const float* __restrict__ u, Plate plate, int nx) {
  const int texel = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = texel * texel_cols;
  if (x >= nx) return;
  const float* row = u + blockIdx.y * nx;
  const auto cell = [&](int col) { return col < nx ? row[col] : 0.0f; };
  plate.texels[blockIdx.y * plate.pitch_texels + texel] = make_float4(cell(x), cell(x + 1), cell(x + 2), cell(x + 3));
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
    heat_pass(cudaTextureObject_t current, Plate next, int nx, int ny, int steps, float r) {
  __shared__ Exchange exchange;

  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int first_texel = static_cast<int>(blockIdx.x) * core_texels - halo_texels;
  const int tile_x = first_texel * texel_cols;
  const int tile_y = static_cast<int>(blockIdx.y) * core_rows - halo;
  const int texel = first_texel + lane;
  const int x0 = texel * texel_cols;
  const int y0 = tile_y + warp * band_rows;

  // What a cell outside the plate holds does not matter: the fixed border lies between it and the interior.
  Band band;
#pragma unroll
  for (int i = 0; i < band_rows; ++i) band[i] = tex2D<float4>(current, texel + 0.5f, y0 + 0.5f + i);

  // Only the outermost tiles pay for watching the border. The whole block takes one branch, as its barriers require.
  if (tile_x > 0 && tile_x + tile_cols < nx && tile_y > 0 && tile_y + tile_rows < ny) {
    advance<false>(exchange, band, x0, y0, nx, ny, steps, r);
  } else {
    advance<true>(exchange, band, x0, y0, nx, ny, steps, r);
  }

  // Store what lies in both the core and the plate.
  if (lane < halo_texels || lane >= halo_texels + core_texels || x0 >= nx) return;
#pragma unroll
  for (int i = 0; i < band_rows; ++i) {
    const int row = warp * band_rows + i;
    if (row >= halo && row < halo + core_rows && y0 + i < ny)
      next.texels[(y0 + i) * next.pitch_texels + texel] = band[i];
  }
}

// scratch is dense like u, so it cannot back a 2D texture and goes unused.
void heat(float* u, float* /*scratch*/, int nx, int ny, int steps, float r) {
  const int width_texels = (nx + texel_cols - 1) / texel_cols;
  Plate current = create_plate(width_texels, ny);
  Plate next = create_plate(width_texels, ny);

  constexpr int pad_block = 256;
  pad_rows<<<dim3((width_texels + pad_block - 1) / pad_block, ny), pad_block>>>(u, current, nx);

  const dim3 block(32, warps);
  const dim3 grid((width_texels + core_texels - 1) / core_texels, (ny + core_rows - 1) / core_rows);
  for (int left = steps; left > 0; left -= halo) {
    heat_pass<<<grid, block>>>(current.texture, next, nx, ny, left < halo ? left : halo, r);
    std::swap(current, next);
  }

  const size_t row_bytes = sizeof(float) * nx;
  cudaMemcpy2D(u, row_bytes, current.texels, sizeof(float4) * current.pitch_texels, row_bytes, ny,
               cudaMemcpyDeviceToDevice);

  // Launches return before they finish, and a texture must outlive those that use it.
  cudaDeviceSynchronize();
  destroy_plate(current);
  destroy_plate(next);
}
