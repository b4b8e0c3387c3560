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
// A short string fits in one block. It needs no halo, and takes all of its steps in one launch.

#include <utility>

constexpr int halo = 64;  // Also the most steps in one pass.
constexpr int tile_threads = 128;
constexpr int tile_run = 19;  // Odd, so that the runs of a warp start in different banks of shared memory.
constexpr int blocks_per_sm = 4;
constexpr int tile_points = tile_threads * tile_run;
constexpr int core_points = tile_points - 2 * halo;

constexpr int short_threads = 128;
constexpr int short_run = 4;

struct String {
  double* y;
  double* v;
};

// Takes `steps` steps on a block's points. This thread's run starts at point `first`. With HasEnds, the points that are
// not interior stay as they are; without it, all must be interior.
template <int Threads, bool HasEnds, int Run>
__device__ __forceinline__ void advance(double (&y)[Run], double (&v)[Run], int first, int n, int steps, double dt,
                                        double dx2inv) {
  __shared__ double first_points[2][Threads];
  __shared__ double last_points[2][Threads];

  const int thread = threadIdx.x;
  const double stiffness = dt * dx2inv;
#pragma unroll 2
  for (int step = 0; step < steps; ++step) {
    // Steps alternate between two sets of cells. A fast thread can then publish its next values while a slow one still
    // reads these, and one barrier a step is enough.
    const int set = step % 2;
    first_points[set][thread] = y[0];
    last_points[set][thread] = y[Run - 1];
    __syncthreads();  // Each thread is about to read its neighbours' values.
    // The outermost threads have no neighbour and read their own cell. That only reaches the halo, or a fixed end.
    const double before = last_points[set][max(thread - 1, 0)];
    const double after = first_points[set][min(thread + 1, Threads - 1)];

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
  const int first = threadIdx.x * short_run;
  double y[short_run];
  double v[short_run];
#pragma unroll
  for (int i = 0; i < short_run; ++i) {
    y[i] = first + i < n ? string.y[first + i] : 0.0;
    v[i] = first + i < n ? string.v[first + i] : 0.0;
  }
  advance<short_threads, true>(y, v, first, n, steps, dt, dx2inv);
#pragma unroll
  for (int i = 0; i < short_run; ++i) {
    if (first + i < n) {
      string.y[first + i] = y[i];
      string.v[first + i] = v[i];
    }
  }
}

// Global memory wants neighbouring threads to touch neighbouring points, but each thread wants a run of its own. A tile
// is dealt out from one order to the other through shared memory.
__global__ void __launch_bounds__(tile_threads, blocks_per_sm)
    wave_pass(String current, String next, int n, int steps, double dt, double dx2inv) {
  __shared__ double y_tile[tile_points];
  __shared__ double v_tile[tile_points];

  const int tile_first = static_cast<int>(blockIdx.x) * core_points - halo;
  const int run_first = threadIdx.x * tile_run;
  double y[tile_run];
  double v[tile_run];

  // A point outside the string repeats the nearest end. All loads are issued before the first is needed.
#pragma unroll
  for (int i = 0; i < tile_run; ++i) {
    const int point = max(0, min(tile_first + i * tile_threads + static_cast<int>(threadIdx.x), n - 1));
    y[i] = current.y[point];
    v[i] = current.v[point];
  }
#pragma unroll
  for (int i = 0; i < tile_run; ++i) {
    y_tile[i * tile_threads + threadIdx.x] = y[i];
    v_tile[i * tile_threads + threadIdx.x] = v[i];
  }
  __syncthreads();  // Each thread is about to read cells that other threads wrote.
#pragma unroll
  for (int i = 0; i < tile_run; ++i) {
    y[i] = y_tile[run_first + i];
    v[i] = v_tile[run_first + i];
  }

  // Only the outermost tiles pay for watching the ends. The whole block takes one branch, as its barriers require.
  if (tile_first > 0 && tile_first + tile_points < n) {
    advance<tile_threads, false>(y, v, tile_first + run_first, n, steps, dt, dx2inv);
  } else {
    advance<tile_threads, true>(y, v, tile_first + run_first, n, steps, dt, dx2inv);
  }

  // No barrier is needed before these writes: since the last one, only this thread has read these cells.
#pragma unroll
  for (int i = 0; i < tile_run; ++i) {
    y_tile[run_first + i] = y[i];
    v_tile[run_first + i] = v[i];
  }
  __syncthreads();  // Each thread is about to read cells that other threads wrote.
  for (int cell = halo + threadIdx.x; cell < halo + core_points && tile_first + cell < n; cell += tile_threads) {
    next.y[tile_first + cell] = y_tile[cell];
    next.v[tile_first + cell] = v_tile[cell];
  }
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  String current = {y, v};
  if (n <= short_threads * short_run) {
    wave_short<<<1, short_threads>>>(current, n, steps, dt, dx2inv);
    return;
  }

  // An even number of passes ends in y and v. They share the steps evenly; a pass of no steps is a plain copy.
  const int passes = 2 * ((steps - 1) / (2 * halo) + 1);
  const int tiles = (n - 1) / core_points + 1;
  String next = {scratch, scratch + n};
  for (int pass = 0; pass < passes; ++pass) {
    wave_pass<<<tiles, tile_threads>>>(current, next, n, steps / passes + (pass < steps % passes), dt, dx2inv);
    std::swap(current, next);
  }
}
