// expect: fail wrong-result
// about: The mask is turned by half a turn, as in the convolution of mathematics.
__global__ void weigh(const float* in, const float* mask, float* out, int rows, int cols, int r) {
  const int y = blockIdx.y * 8 + threadIdx.y, x = blockIdx.x * 32 + threadIdx.x;
  if (y >= rows || x >= cols) return;
  float sum = 0;
  for (int j = max(-r, -y); j <= min(r, rows - 1 - y); ++j) {
    for (int i = max(-r, -x); i <= min(r, cols - 1 - x); ++i) sum += mask[(r - j) * (2 * r + 1) + r - i] * in[(y + j) * cols + x + i];
  }
  out[y * cols + x] = sum;
}

void convolve(const float* in, const float* mask, float* out, int rows, int cols, int radius) {
  weigh<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, mask, out, rows, cols, radius);
}
