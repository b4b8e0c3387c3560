// Lab: laplacian
//
// Apply the seven-point Laplacian to a volume of nx x ny x nz points, using shared memory to
// load each value less often. At every interior point:
//
//     out = c0 * centre + c1 * (sum of the six neighbours)
//
// The border of out keeps the values it came with. Both arrays are in device memory and dense,
// x fastest, then y, then z. Each extent is at least 3.
//
// labs/laplacian/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check laplacian.cu

__global__ void laplacian_kernel(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  // TODO 1: declare a tile in shared memory. Which values does a block need beyond its own?
  // TODO 2: fill the tile without reading outside the volume.
  // TODO 3: decide where the block's threads must wait for one another, and why.
  // TODO 4: compute and store the interior points.
}

void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  // TODO 5: choose a block, and a grid that covers the volume at every size.
  const dim3 block(1, 1, 1);
  const dim3 grid(1, 1, 1);
  laplacian_kernel<<<grid, block>>>(in, out, nx, ny, nz, c0, c1);
}
