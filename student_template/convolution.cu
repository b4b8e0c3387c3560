// Lab: convolution
//
// Slide a square mask of side 2 * radius + 1 over an image of rows x cols pixels, with the mask
// in constant memory and the image in shared tiles. For every pixel:
//
//     out[y][x] = sum over j and i of mask[j][i] * in[y + j - radius][x + i - radius]
//
// Pixels outside the image count as zero. All three arrays are in device memory, dense and
// row-major. Each extent is at least 1, and radius is 1 to 4.
//
// labs/convolution/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check convolution.cu

// TODO 1: declare room in constant memory for the largest mask.

__global__ void convolve_kernel(const float* in, float* out, int rows, int cols, int radius) {
  // TODO 2: declare a tile in shared memory. Which pixels does a block need beyond its own?
  // TODO 3: fill the tile without reading outside the image.
  // TODO 4: decide where the block's threads must wait for one another, and why.
  // TODO 5: compute and store the block's pixels.
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  // TODO 6: copy the mask into constant memory. Where does `mask` point?
  // TODO 7: choose a block, and a grid that covers the image at every size.
  const dim3 block(1, 1);
  const dim3 grid(1, 1);
  convolve_kernel<<<grid, block>>>(in, out, rows, cols, radius);
}
