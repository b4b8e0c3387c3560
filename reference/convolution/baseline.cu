// convolution, baseline: one thread for each pixel, with the image and the mask both read from global memory.

__global__ void convolve_kernel(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) {
    return;
  }
  const int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const int row = y + j - radius;
      const int col = x + i - radius;
      if (row >= 0 && row < rows && col >= 0 && col < cols) {
        sum += mask[j * side + i] * in[row * cols + col];
      }
    }
  }
  out[y * cols + x] = sum;
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  const dim3 block(32, 8);
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  convolve_kernel<<<grid, block>>>(in, mask, out, rows, cols, radius);
}
