// heat-global, tuned: many steps for each pass through memory, in a pipeline of rows that lives in registers.
//
// One step does five operations for every 8 bytes that it moves, so the plain kernel waits on memory. The cure is to
// move less: read a row once, take it through up to 16 steps, and write it once.
//
// A warp walks down a strip of the plate, and each step is a stage of its pipeline. A stage holds the last row that it
// was given. When the row below arrives, the stage can step the one that it holds, and hand that to the next stage.
// Each row that enters the first stage thus pushes a finished row out of the last.
//
// A lane holds a few adjacent columns of every stage. Most of a cell's neighbours are then in the same thread, and the
// others come from the next lane by a shuffle. Warps share nothing, so there are no barriers.
//
// Cells also share additions. A cell's right and lower neighbours are the upper and left ones of the cell diagonally
// below it. So each such pair is added once and used twice, and a step takes four instructions in place of five.
//
// A warp does not know the values beside its strip after the first step, so errors creep in from the sides, one cell a
// step. It therefore reads a halo on each side, and writes only the core between the halos. Above and below, it needs a
// halo only once for hundreds of rows. That is the gain over a square tile, which repeats far more arithmetic.

#include <cuda_pipeline.h>

#include <algorithm>
#include <utility>

constexpr int halo = 16;  // Also the most steps in one pass.
constexpr int lane_cols = 5;
constexpr int warps = 4;
constexpr int blocks_per_sm = 2;
constexpr int ring_rows = 4;      // One in use, and the rest on their way from memory.
constexpr int rows_per_turn = 2;  // In an unrolled turn, rows change roles without moving between registers.
constexpr int strip_cols = 32 * lane_cols;
constexpr int core_cols = strip_cols - 2 * halo;
constexpr unsigned all_lanes = 0xffffffff;
static_assert(core_cols % 32 == 0);

struct Row {
  float cells[lane_cols];  // One lane's part of it.
};

struct Stage {
  Row centre;
  Row pairs_above;  // For each cell of the row above the centre, the sum of its right and lower neighbours.
};

// If each lane moved its own columns, a warp's accesses to global memory would have gaps. So neighbouring lanes move
// neighbouring cells, and rows are dealt out and gathered through these buffers.
struct alignas(16) Buffers {
  float arriving[ring_rows][strip_cols];
  float leaving[2][strip_cols];
};

// Gives a stage the row below its centre, and returns the centre one step later. A column stays fixed if its rate is
// zero, and the whole row unless it `moves`.
__device__ __forceinline__ Row feed(Stage& stage, const Row& down, const Row& rate, bool moves) {
  const Row centre = stage.centre;
  // The outermost lanes get their own values back. That is wrong, but only as wrong as the halo allows.
  const float pair_before = __shfl_up_sync(all_lanes, stage.pairs_above.cells[lane_cols - 1], 1);
  const float cell_after = __shfl_down_sync(all_lanes, centre.cells[0], 1);
  Row pairs;
  Row stepped;
#pragma unroll
  for (int j = 0; j < lane_cols; ++j) {
    const float up_and_left = j > 0 ? stage.pairs_above.cells[j - 1] : pair_before;
    pairs.cells[j] = (j + 1 < lane_cols ? centre.cells[j + 1] : cell_after) + down.cells[j];
    const float curvature = fmaf(-4.0f, centre.cells[j], up_and_left) + pairs.cells[j];
    stepped.cells[j] = fmaf(moves ? rate.cells[j] : 0.0f, curvature, centre.cells[j]);
  }
  stage = {down, pairs};
  return stepped;
}

// Takes `steps` steps, at most Stages. Each row of blocks writes `segment_rows` rows of the plate.
template <int Stages>
__global__ void __launch_bounds__(32 * warps, blocks_per_sm)
    heat_pass(const float* __restrict__ current, float* __restrict__ next, int nx, int ny, int steps, float r,
              int segment_rows) {
  __shared__ Buffers all_buffers[warps];
  Buffers& buffers = all_buffers[threadIdx.y];

  const int lane = threadIdx.x;
  const int core_x = (blockIdx.x * warps + threadIdx.y) * core_cols;
  // The border needs no halo, so the outermost strips slide inwards. Only a plate narrower than a strip is overhung.
  const int strip_x = max(0, min(core_x - halo, nx - strip_cols));
  const int y_begin = blockIdx.y * segment_rows;
  const int y_end = min(y_begin + segment_rows, ny);

  Row rate;
#pragma unroll
  for (int j = 0; j < lane_cols; ++j) {
    const int x = strip_x + lane * lane_cols + j;
    rate.cells[j] = x > 0 && x < nx - 1 ? r : 0.0f;
  }

  // With `checked`, a cell outside the plate repeats the nearest one inside. Its value does not matter, because the
  // fixed border lies between it and the interior.
  const auto start_load = [&](int y, bool checked) {
    const float* source = current + ((checked ? max(0, min(y, ny - 1)) : y) * nx + strip_x + lane);
#pragma unroll
    for (int col = 0; col < strip_cols; col += 32) {
      __pipeline_memcpy_async(&buffers.arriving[y & (ring_rows - 1)][col + lane],
                              source + (checked ? min(col, nx - 1 - strip_x - lane) : col), sizeof(float));
    }
    __pipeline_commit();
  };

  // Sends row y into the pipeline, where stage i steps row y - 1 - i.
  Stage stages[Stages] = {};
  const auto push_row = [&](int y, bool checked) {
    // After this, all lanes' parts of row y have arrived, and all lanes are done with the buffers of the row before.
    __pipeline_wait_prior(ring_rows - 2);
    __syncwarp();
    Row row;
#pragma unroll
    for (int j = 0; j < lane_cols; ++j) row.cells[j] = buffers.arriving[y & (ring_rows - 1)][lane * lane_cols + j];
    start_load(y + ring_rows - 1, checked);

    const int finished_y = y - 1 - Stages;  // The row that the call before left in the buffer.
    const int width = finished_y >= y_begin && finished_y < y_end ? nx - core_x - lane : 0;
    float* target = next + (static_cast<long long>(finished_y) * nx + core_x + lane);
#pragma unroll
    for (int col = 0; col < core_cols; col += 32) {
      if (col < width) target[col] = buffers.leaving[(y - 1) & 1][core_x - strip_x + col + lane];
    }

    // Lane i says whether stage i has a step to take on an interior row. The ballot gathers the answers into one word.
    const int stepped_y = y - 1 - lane;
    const unsigned moving =
        checked ? __ballot_sync(all_lanes, lane < steps && stepped_y > 0 && stepped_y < ny - 1) : ~0u;
#pragma unroll
    for (int i = 0; i < Stages; ++i) row = feed(stages[i], row, rate, moving >> i & 1);
#pragma unroll
    for (int j = 0; j < lane_cols; ++j) buffers.leaving[y & 1][lane * lane_cols + j] = row.cells[j];
  };

  int y = y_begin - Stages;
  const int y_last = y_end + Stages;
  const auto take_turn = [&](bool checked) {
#pragma unroll
    for (int i = 0; i < rows_per_turn; ++i) push_row(y++, checked);
  };
  for (int i = 0; i < ring_rows - 1; ++i) start_load(y + i, true);
  while (y <= y_last) {
    // Nearly always, every stage is at work and far from the top and the bottom. Then nothing needs checking.
    if (steps == Stages && nx >= strip_cols && y > Stages) {
      while (y <= min(y_last, ny - ring_rows) - rows_per_turn) take_turn(false);
    }
    take_turn(true);
  }
  __pipeline_wait_prior(0);
}

static int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

template <int Stages>
static void launch_pass(const float* current, float* next, int nx, int ny, int steps, float r, int resident_blocks) {
  // Segments are as long as they can be while every multiprocessor still has work.
  const int across = divide_up(nx, warps * core_cols);
  const int segment_rows = std::max(Stages, divide_up(ny, std::max(1, resident_blocks / across)));
  const dim3 grid(across, divide_up(ny, segment_rows));
  heat_pass<Stages><<<grid, dim3(32, warps)>>>(current, next, nx, ny, steps, r, segment_rows);
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  int device = 0;
  int multiprocessors = 1;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);

  // An even number of passes ends in u. The last ones may be short; a pass of no steps only copies.
  const int passes = 2 * divide_up(steps, 2 * halo);
  float* current = u;
  float* next = scratch;
  for (int pass = 0; pass < passes; ++pass) {
    const int now = std::min(steps, halo);
    const auto launch = now > halo / 2 ? launch_pass<halo> : launch_pass<halo / 2>;
    launch(current, next, nx, ny, now, r, multiprocessors * blocks_per_sm);
    steps -= now;
    std::swap(current, next);
  }
}
