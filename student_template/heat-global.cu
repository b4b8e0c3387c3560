// Lab: heat-global
//
// Let heat spread over a plate of nx x ny points. In each of `steps` steps, all interior points
// change at once:
//
//     u += r * (left + right + up + down - 4 * u)
//
// The border keeps the values it came with, and the result must end up in u. `scratch` holds
// nx * ny floats of unspecified contents. Both arrays are in device memory, dense and row-major,
// x fastest. Each extent is at least 3, and steps is at least 1.
//
// labs/heat-global/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check heat-global.cu

__global__ void heat_step(const float* current, float* next, int nx, int ny, float r) {
  // TODO 1: work out which point this thread stands for.
  // TODO 2: compute that point's next value, if it is an interior point.
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  // TODO 3: choose a block, and a grid that covers the plate at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);

  // TODO 4: take `steps` steps. Which border values does the second step see?
  heat_step<<<grid, block>>>(u, scratch, nx, ny, r);

  // TODO 5: make sure that the result is in u, whatever the number of steps.
}
