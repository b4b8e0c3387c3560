// laplacian, reference: a shared tile with a halo, marching along z.
//
// A block owns a patch of the xy plane and walks through a run of planes. The neighbours in x and
// y come from a tile in shared memory. Those in z are values that the same thread handles one
// plane earlier or later, so they wait in registers. That leaves about 1.4 global loads a point,
// where the plain kernel makes 7.

constexpr int tile_x = 32;
constexpr int tile_y = 8;
constexpr int planes_per_block = 32;

__global__ void laplacian_kernel(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  // One extra cell on each side, the halo, holds the neighbours that belong to other blocks.
  __shared__ float tile[tile_y + 2][tile_x + 2];

  const int x = blockIdx.x * tile_x + threadIdx.x;
  const int y = blockIdx.y * tile_y + threadIdx.y;
  const int tx = threadIdx.x + 1;
  const int ty = threadIdx.y + 1;
  const int z_begin = 1 + blockIdx.z * planes_per_block;
  const int z_end = min(z_begin + planes_per_block, nz - 1);
  const int plane = nx * ny;

  // Threads outside the volume must not return: the others expect them at the barriers.
  const bool inside = x < nx && y < ny;
  const bool interior = x > 0 && x < nx - 1 && y > 0 && y < ny - 1;

  int i = inside ? z_begin * plane + y * nx + x : 0;
  float below = inside ? in[i - plane] : 0.0f;
  float centre = inside ? in[i] : 0.0f;

  for (int z = z_begin; z < z_end; ++z) {
    const float above = inside ? in[i + plane] : 0.0f;
    tile[ty][tx] = centre;
    // Threads on the tile's edge fetch the halo. An interior point has all of its neighbours.
    if (interior) {
      if (tx == 1) {
        tile[ty][0] = in[i - 1];
      }
      if (tx == tile_x) {
        tile[ty][tile_x + 1] = in[i + 1];
      }
      if (ty == 1) {
        tile[0][tx] = in[i - nx];
      }
      if (ty == tile_y) {
        tile[tile_y + 1][tx] = in[i + nx];
      }
    }
    // Each thread is about to read cells that other threads wrote.
    __syncthreads();

    if (interior) {
      const float in_plane = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx];
      out[i] = c0 * centre + c1 * (in_plane + below + above);
    }
    // A fast thread must not write the next plane while a slow one still reads this one.
    __syncthreads();

    below = centre;
    centre = above;
    i += plane;
  }
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  const dim3 block(tile_x, tile_y);
  const dim3 grid((nx + tile_x - 1) / tile_x, (ny + tile_y - 1) / tile_y,
                  (nz - 2 + planes_per_block - 1) / planes_per_block);
  laplacian_kernel<<<grid, block>>>(in, out, nx, ny, nz, c0, c1);
}
