// Lab: wave
//
// Move a string of n points, with displacement y and velocity v, using shared memory for the
// neighbours. In each of `steps` steps, for all of i = 1 .. n-2 at once:
//
//     v[i] += dt * (y[i+1] + y[i-1] - 2 * y[i]) * dx2inv
//     y[i] += dt * v[i]                                      (with the new v)
//
// Both ends keep the values they came with, and the results must end up in y and v. `scratch`
// holds 2 * n doubles of unspecified contents. All three arrays are in device memory. n is at
// least 3, and steps is at least 1.
//
// labs/wave/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check wave.cu

__global__ void wave_step(double* y, double* v, double* scratch, int n, double dt, double dx2inv) {
  // TODO 1: load this block's part of y into shared memory. What else does the block need?
  // TODO 2: decide where the block's threads must wait for one another, and why.
  // TODO 3: advance this thread's point. Blocks run in any order: can another block still need
  //         a value that you overwrite? Change the kernel's parameters as you see fit.
}

void wave(double* y, double* v, double* scratch, int n, int steps, double dt, double dx2inv) {
  // TODO 4: choose a block, and a grid that covers the string at every size.
  const dim3 block(1);
  const dim3 grid(1);

  // TODO 5: take `steps` steps, and leave the results in y and v.
  wave_step<<<grid, block>>>(y, v, scratch, n, dt, dx2inv);
}
