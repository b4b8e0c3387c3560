// wave, tuned: many steps for each launch, with the string in registers.
//
// One step does four operations for every 32 bytes that it moves, so a kernel that takes one step waits on memory, or,
// on a short string, on the launch itself. Here a thread keeps a run of adjacent points in registers for many steps.
// Only the two ends of its run go through shared memory, for the neighbouring threads.
//
// A long string is cut into tiles. A block does not know the values beside its tile after the first step, so errors
// creep in from the tile's ends, one point a step. It therefore loads a halo as wide as the number of steps, and stores
// only the core between the halos. Neighbouring tiles overlap a little, but never have to wait for one another.
//
// Tiles are updated in place, so one pass is enough for up to 128 steps. As a neighbour may overwrite a block's halos
// before the block has loaded them, a small launch first saves the points around each seam between two cores.
//
// A short string fits in one block. It needs no halo, and takes all of its steps in one launch.

#include <cuda_pipeline.h>

constexpr int halo = 128;  // Also the most steps in one pass.
constexpr int tile_threads = 128;
constexpr int tile_run = 55;  // Odd, so that the runs of a warp start in different banks of shared memory.
constexpr int blocks_per_sm = 2;
constexpr int tile_points = tile_threads * tile_run;
constexpr int core_points = tile_points - 2 * halo;

constexpr int short_threads = 128;
constexpr int short_run = 4;

struct String {
  double* y;
  double* v;
};

// Where a block's threads publish the ends of their runs. Steps alternate between two sets of cells. A fast thread can
// then publish its next values while a slow one still reads these, and one barrier a step is enough.
template <int Threads>
struct Exchange {
  double first_points[2][Threads];
  double last_points[2][Threads];
};

// Takes `steps` steps on a block's points. This thread's run starts at point `first`. With HasEnds, the points that are
// not interior stay as they are; without it, all must be interior.
template <bool HasEnds, int UnrolledSteps, int Threads, int Run>
__device__ __forceinline__ void advance(Exchange<Threads>& exchange, double (&y)[Run], double (&v)[Run], int first,
                                        int n, int steps, double dt, double stiffness) {
  const int thread = threadIdx.x;
#pragma unroll UnrolledSteps
  for (int step = 0; step < steps; ++step) {
    const int set = step % 2;
    exchange.first_points[set][thread] = y[0];
    exchange.last_points[set][thread] = y[Run - 1];
    __syncthreads();  // Each thread is about to read its neighbours' values.
    // The outermost threads have no neighbour and read their own cell. That only reaches the halo, or a fixed end.
    const double before = exchange.last_points[set][max(thread - 1, 0)];
    const double after = exchange.first_points[set][min(thread + 1, Threads - 1)];

#pragma unroll
    for (int i = 0; i < Run; ++i) {
      const double left = i > 0 ? y[i - 1] : before;
      const double right = i + 1 < Run ? y[i + 1] : after;
      const bool moves = !HasEnds || (first + i > 0 && first + i < n - 1);
      if (moves) v[i] = fma(stiffness, fma(-2.0, y[i], left + right), v[i]);
    }
#pragma unroll
    for (int i = 0; i < Run; ++i) {
      const bool moves = !HasEnds || (first + i > 0 && first + i < n - 1);
      if (moves) y[i] = fma(dt, v[i], y[i]);
    }
  }
}

__global__ void __launch_bounds__(short_threads) wave_short(String string, int n, int steps, double dt, double dx2inv) {
  __shared__ Exchange<short_threads> exchange;
  const int first = threadIdx.x * short_run;
  double y[short_run];
  double v[short_run];
#pragma unroll
  for (int i = 0; i < short_run; ++i) {
    y[i] = first + i < n ? string.y[first + i] : 0.0;
    v[i] = first + i < n ? string.v[first + i] : 0.0;
  }
  advance<true, 4>(exchange, y, v, first, n, steps, dt, dt * dx2inv);
#pragma unroll
  for (int i = 0; i < short_run; ++i) {
    if (first + i < n) {
      string.y[first + i] = y[i];
      string.v[first + i] = v[i];
    }
  }
}

// Global memory wants neighbouring threads to touch neighbouring points, but each thread wants a run of its own. Tiles
// are dealt out from one order to the other through `staging`. y and v take turns there, which leaves more of the
// on-chip memory to the L1 cache, and so lets more loads be on their way.
struct Shared {
  double staging[tile_points];
  Exchange<tile_threads> exchange;
};

// Seam s lies between the cores of tiles s and s + 1. Its saved points are a halo's worth on either side.
constexpr int seam_points = 2 * halo;

__global__ void save_seams(String string, String seams, int n) {
  const int point = (blockIdx.x + 1) * core_points - halo + threadIdx.x;
  if (point >= n) return;
  const double y = string.y[point];
  const double v = string.v[point];
  seams.y[blockIdx.x * seam_points + threadIdx.x] = y;
  seams.v[blockIdx.x * seam_points + threadIdx.x] = v;
}

// Fills each thread's run: the core comes from `array`, and the halos from `seams`.
__device__ __forceinline__ void load_runs(double (&run)[tile_run], double* staging, const double* array,
                                          const double* seams, int tile, int n) {
  const int thread = threadIdx.x;
  const int first = tile * core_points - halo;
  const auto source = [&](int cell) {
    if (cell < halo) return seams + (tile - 1) * seam_points + cell;
    if (cell >= halo + core_points) return seams + tile * seam_points + (cell - core_points);
    return array + first + cell;
  };
  __builtin_assume(thread >= 0 && thread < tile_threads);  // So that `source` is mostly settled at compile time.
  // Asynchronous copies pass through no registers, so all of them can be on their way at once.
  if (first >= 0 && first + tile_points <= n) {
#pragma unroll
    for (int i = 0; i < tile_points; i += tile_threads) {
      __pipeline_memcpy_async(staging + thread + i, source(thread + i), sizeof(double));
    }
  } else {
#pragma unroll 1
    for (int cell = thread; cell < tile_points; cell += tile_threads) {
      if (first + cell >= 0 && first + cell < n) {
        __pipeline_memcpy_async(staging + cell, source(cell), sizeof(double));
      } else {
        staging[cell] = 0.0;
      }
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();  // Each thread is about to read cells that other threads filled.
#pragma unroll
  for (int i = 0; i < tile_run; ++i) run[i] = staging[thread * tile_run + i];
}

// Stores the core of the tile that starts at array[first].
__device__ __forceinline__ void store_core(const double (&run)[tile_run], double* staging, double* array, int first,
                                           int n) {
  const int thread = threadIdx.x;
#pragma unroll
  for (int i = 0; i < tile_run; ++i) staging[thread * tile_run + i] = run[i];
  __syncthreads();  // Each thread is about to read cells that other threads filled.
  const int first_stored = first + halo + thread;
  static_assert(core_points % tile_threads == 0);
#pragma unroll
  for (int i = 0; i < core_points; i += tile_threads) {
    if (i < n - first_stored) (array + first_stored)[i] = staging[halo + thread + i];
  }
}

__global__ void __launch_bounds__(tile_threads, blocks_per_sm)
    wave_pass(String string, String seams, int n, int steps, double dt, double stiffness) {
  extern __shared__ double memory[];
  Shared& shared = *reinterpret_cast<Shared*>(memory);

  // The two outermost tiles are slower than the rest. Both go first, so that neither is left running alone at the end.
  const int tile = (blockIdx.x == 0 ? gridDim.x : blockIdx.x) - 1;
  const int first = tile * core_points - halo;

  double y[tile_run];
  double v[tile_run];
  load_runs(y, shared.staging, string.y, seams.y, tile, n);
  __syncthreads();  // Everyone must have taken y before v replaces it.
  load_runs(v, shared.staging, string.v, seams.v, tile, n);

  // Only the outermost tiles pay for watching the ends. The whole block takes one branch, as its barriers require.
  const int run_first = first + threadIdx.x * tile_run;
  if (first > 0 && first + tile_points < n) {
    advance<false, 2>(shared.exchange, y, v, run_first, n, steps, dt, stiffness);
  } else {
    advance<true, 2>(shared.exchange, y, v, run_first, n, steps, dt, stiffness);
  }

  // No barrier is needed here: a thread first overwrites the cells of its own run, which nobody else has read.
  store_core(y, shared.staging, string.y, first, n);
  __syncthreads();  // Everyone must have taken y before v replaces it.
  store_core(v, shared.staging, string.v, first, n);
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  const String string = {y, v};
  if (n <= short_threads * short_run) {
    wave_short<<<1, short_threads>>>(string, n, steps, dt, dx2inv);
    return;
  }

  // A kernel has to ask for more than 48 KB of shared memory.
  cudaFuncSetAttribute(wave_pass, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  // As a kernel parameter this product needs no register, and a multiply-add with fewer register operands is faster.
  const double stiffness = dt * dx2inv;
  const int tiles = (n - 1) / core_points + 1;
  const String seams = {scratch, scratch + (tiles - 1) * seam_points};
  for (int left = steps; left > 0; left -= halo) {
    if (tiles > 1) save_seams<<<tiles - 1, seam_points>>>(string, seams, n);
    wave_pass<<<tiles, tile_threads, sizeof(Shared)>>>(string, seams, n, left < halo ? left : halo, dt, stiffness);
  }
}
