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

#include <cuda_pipeline.h>

constexpr int threads = 256;
constexpr int points_per_thread = 8;
constexpr int planes_per_block = 8;  // Few, so that the planes shared with the next block are still in the L2 cache.
constexpr int ring_size = 5;         // Three planes in use, and the rest on their way.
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
  if (first >= 0 && first + count <= total) {
    for (int i = 4 * threadIdx.x; i < count; i += 4 * threads) {
      __pipeline_memcpy_async(section + i, in + first + i, sizeof(float4));
    }
  } else {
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
  const int z_end = min(z_begin + planes_per_block, nz - 1);

  // Positions count from the start of a plane. These two are where the run and the section start before they slide.
  const int run_start = nx + blockIdx.x * run_points;
  const int section_start = run_start - nx - line_floats;
  const auto slid = [&](int position, int z) { return position - line_offset(z * plane + position); };
  const auto section = [&](int z) { return ring + z % ring_size * section_floats(nx); };

  // Past the last plane the batch is empty, which keeps the count of batches in flight the same throughout.
  const auto start_plane = [&](int z) {
    if (z <= z_end) start_copy(section(z), in, z * plane + slid(section_start, z), section_floats(nx), plane * nz);
    __pipeline_commit();
  };
  for (int i = 0; i < ring_size - 1; ++i) start_plane(z_begin - 1 + i);

  const int x_stride = threads % nx;
  for (int z = z_begin; z < z_end; ++z) {
    // One barrier does two jobs. After it everyone's part of plane z + 1 has arrived, and nobody reads plane z - 2 any
    // more, so its place in the ring can be refilled.
    __pipeline_wait_prior(ring_size - 4);
    __syncthreads();
    start_plane(z + ring_size - 2);

    const int position = slid(run_start, z) + threadIdx.x;
    const auto this_point_in = [&](int other_z) {
      return section(other_z) + (position - slid(section_start, other_z));
    };
    const float* below = this_point_in(z - 1);
    const float* here = this_point_in(z);
    const float* above = this_point_in(z + 1);

    // A division is dear, so x is found once and then stepped. The added rows keep a slid position from being negative.
    int x = (position + line_floats * nx) % nx;
#pragma unroll
    for (int i = 0; i < run_points; i += threads) {
      const float value =
          c0 * here[i] + c1 * (here[i - 1] + here[i + 1] + here[i - nx] + here[i + nx] + below[i] + above[i]);
      if (x > 0 && x < nx - 1 && position + i >= nx && position + i < plane - nx) out[z * plane + position + i] = value;
      x += x_stride;
      if (x >= nx) x -= nx;
    }
  }
}

// For rows too long for the ring. A thread marches along z, and leaves the other neighbours to the caches.
__global__ void march_columns(const float* __restrict__ in, float* __restrict__ out, int nx, int ny, int nz, float c0,
                              float c1) {
  const int plane = nx * ny;
  const int position = nx + blockIdx.x * threads + threadIdx.x;
  const int x = position % nx;
  if (x == 0 || x == nx - 1 || position >= plane - nx) return;

  const int z_begin = 1 + blockIdx.y * planes_per_block;
  const int z_end = min(z_begin + planes_per_block, nz - 1);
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
  const int layers = divide_up(nz - 2, planes_per_block);
  const size_t ring_bytes = sizeof(float) * ring_size * section_floats(nx);
  if (ring_bytes > max_ring_bytes) {
    march_columns<<<dim3(divide_up(positions, threads), layers), threads>>>(in, out, nx, ny, nz, c0, c1);
    return;
  }
  // A kernel has to ask for more than 48 KB of shared memory.
  cudaFuncSetAttribute(march_sections, cudaFuncAttributeMaxDynamicSharedMemorySize, max_ring_bytes);
  const dim3 grid(divide_up(positions + line_floats - 1, run_points), layers);
  march_sections<<<grid, threads, ring_bytes>>>(in, out, nx, ny, nz, c0, c1);
}
