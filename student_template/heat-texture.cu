// Lab: heat-texture
//
// Let heat spread over a plate of nx x ny points, reading u through a texture object. In each of
// `steps` steps, all interior points change at once:
//
//     u += r * (left + right + up + down - 4 * u)
//
// The border keeps the values it came with, and the result must end up in u. `scratch` holds
// nx * ny floats of unspecified contents. Both arrays are in device memory, dense and row-major,
// x fastest. Each extent is at least 3, and steps is at least 1. You may allocate more memory.
//
// labs/heat-texture/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check heat-texture.cu

__global__ void heat_step(cudaTextureObject_t current, float* next, int nx, int ny, float r) {
  // TODO 1: work out which point this thread stands for.
  // TODO 2: compute that point's next value from the texture, if it is an interior point.
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  // TODO 3: the rows of a 2D texture must be aligned, and those of u need not be. Put the plate
  //         in memory that a texture can read, and change the kernel's parameters to suit.
  // TODO 4: create a texture object for that memory.
  const cudaTextureObject_t texture = 0;

  // TODO 5: choose a block, and a grid that covers the plate at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);

  // TODO 6: take `steps` steps. A launch must not write the memory that its texture reads.
  heat_step<<<grid, block>>>(texture, scratch, nx, ny, r);

  // TODO 7: leave the result in u, and release what you created.
}
