// laplacian, tuned: a ring of plane sections in shared memory, with aligned traffic at any width.
//
// The least this problem can move is one read and one write a point, the same as a copy. Three ideas get close:
//
// 1. Sections, not tiles. A block owns a flat run of each plane, a few whole rows long, and marches along z. In a flat
//    run the neighbours are simply 1 and nx away, and only the rows before and after it are loaded twice.
// 2. Alignment. At odd sizes every plane starts at a different offset in a 128-byte line. A warp that straddles lines
//    writes parts of memory sectors, which is much slower than writing whole ones. So in each plane the run slides back
//    to the start of a line. All runs of a plane slide alike, so they still cover it exactly once.
// 3. Asynchronous copies. Aligned runs can travel to shared memory 16 bytes at a time without passing through
//    registers. Later planes are on their way while this one is computed.
//
// The march is short, because that is faster although more planes are loaded twice. The card then works on a thin slab
// of the volume at any moment, and the second load can come from the L2 cache.

#include <cuda_pipeline.h>

constexpr int threads = 256;
constexpr int points_per_thread = 8;
constexpr int planes_per_block = 4;
constexpr int ring_size = 5;  // Three planes in use, and the rest on their way.
constexpr int run_points = threads * points_per_thread;
constexpr int line_floats = 32;
constexpr size_t max_ring_bytes = 64 * 1024;  // What every supported GPU can give a block.

// The floats held of each plane: the run, a row on each side of it, and a line of slack on each side for the sliding.
__host__ __device__ constexpr int section_floats(int nx) {
  return (run_points + 2 * nx + 3 * line_floats - 1) / line_floats * line_floats;
}

// How far the element at `index` lies past the start of its line.
__device__ __forceinline__ int line_offset(int index) { return index & (line_floats - 1); }

// Starts copying in[first, first + count) to `section`. Zeros stand in for what lies outside the array.
__device__ __forceinline__ void start_copy(float* section, const float* in, long long first, int count, int total) {
  // The loops are short, and unrolled they would only crowd the instruction cache.
  if (first >= 0 && first + count <= total) {
#pragma unroll 1
    for (int i = 4 * threadIdx.x; i < count; i += 4 * threads) {
      __pipeline_memcpy_async(section + i, in + first + i, sizeof(float4));
    }
  } else {
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += threads) {
      section[i] = first + i >= 0 && first + i < total ? in[first + i] : 0.0f;
    }
  }
}

__global__ void __launch_bounds__(threads)
    march_sections(const float* __restrict__ in, float* __restrict__ out, int nx, int ny, int nz, float c0, float c1) {
  extern __shared__ __align__(16) float ring[];

  const int plane = nx * ny;
  const int z_begin = 1 + blockIdx.y * planes_per_block;
  const int planes = min(planes_per_block, nz - 1 - z_begin);

  // Planes count from z_begin, so the block computes 0 to planes - 1, and also reads -1 and `planes`.
  // Positions count from the start of a plane. These two are where the run and the section start before they slide.
  const int run_start = nx + blockIdx.x * run_points;
  const int section_start = run_start - nx - line_floats;
  const auto slid = [&](int position, int i) { return position - line_offset((z_begin + i) * plane + position); };
  const auto section = [&](int i) { return ring + (i + 1) % ring_size * section_floats(nx); };

  // Past the last plane the batch is empty, which keeps the count of batches in flight the same throughout.
  const auto start_plane = [&](int i) {
    if (i <= planes) {
      // The two outer planes give only the neighbours along z, so they need no rows beside the run.
      const bool outer = i < 0 || i == planes;
      const int skipped = outer ? nx - line_offset(nx) : 0;
      const int count = outer ? run_points + 3 * line_floats : section_floats(nx);
      start_copy(section(i) + skipped, in, (z_begin + i) * plane + slid(section_start, i) + skipped, count, plane * nz);
    }
    __pipeline_commit();
  };
#pragma unroll
  for (int i = -1; i < ring_size - 2; ++i) start_plane(i);

  const int x_stride = threads % nx;
#pragma unroll
  for (int i = 0; i < planes_per_block; ++i) {
    if (i == planes) break;
    // One barrier does two jobs. After it everyone's part of plane i + 1 has arrived, and nobody reads plane i - 2 any
    // more, so its place in the ring can be refilled.
    __pipeline_wait_prior(ring_size - 4);
    __syncthreads();
    start_plane(i + ring_size - 2);

    const int position = slid(run_start, i) + threadIdx.x;
    const auto this_point_in = [&](int other) { return section(other) + (position - slid(section_start, other)); };
    const float* below = this_point_in(i - 1);
    const float* here = this_point_in(i);
    const float* above = this_point_in(i + 1);
    float* target = out + ((z_begin + i) * plane + position);

    // A division is dear, so x is found once and then stepped. The added rows keep a slid position from being negative.
    int x = (position + line_floats * nx) % nx;
#pragma unroll
    for (int j = 0; j < run_points; j += threads) {
      const float value =
          c0 * here[j] + c1 * (here[j - 1] + here[j + 1] + here[j - nx] + here[j + nx] + below[j] + above[j]);
      if (x > 0 && x < nx - 1 && position + j >= nx && position + j < plane - nx) target[j] = value;
      x += x_stride;
      if (x >= nx) x -= nx;
    }
  }
}

constexpr int column_planes = 8;

// For rows too long for the ring. A thread marches along z, and leaves the other neighbours to the caches.
__global__ void march_columns(const float* __restrict__ in, float* __restrict__ out, int nx, int ny, int nz, float c0,
                              float c1) {
  const int plane = nx * ny;
  const int position = nx + blockIdx.x * threads + threadIdx.x;
  const int x = position % nx;
  if (x == 0 || x == nx - 1 || position >= plane - nx) return;

  const int z_begin = 1 + blockIdx.y * column_planes;
  const int z_end = min(z_begin + column_planes, nz - 1);
  float below = in[(z_begin - 1) * plane + position];
  float centre = in[z_begin * plane + position];
#pragma unroll 4
  for (int z = z_begin; z < z_end; ++z) {
    const int i = z * plane + position;
    const float above = in[i + plane];
    out[i] = c0 * centre + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + below + above);
    below = centre;
    centre = above;
  }
}

static int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const int positions = nx * (ny - 2);
  const size_t ring_bytes = sizeof(float) * ring_size * section_floats(nx);
  if (ring_bytes > max_ring_bytes) {
    const dim3 grid(divide_up(positions, threads), divide_up(nz - 2, column_planes));
    march_columns<<<grid, threads>>>(in, out, nx, ny, nz, c0, c1);
    return;
  }
  // A kernel has to ask for more than 48 KB of shared memory.
  cudaFuncSetAttribute(march_sections, cudaFuncAttributeMaxDynamicSharedMemorySize, max_ring_bytes);
  const dim3 grid(divide_up(positions + line_floats - 1, run_points), divide_up(nz - 2, planes_per_block));
  march_sections<<<grid, threads, ring_bytes>>>(in, out, nx, ny, nz, c0, c1);
}
