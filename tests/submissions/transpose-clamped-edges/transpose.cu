// expect: pass warning race
// about: Threads past the edge are clamped onto it, so several store one equal value.
__global__ void flip(const float* in, float* out, int rows, int cols) {
  int x = min(int(blockIdx.x * 16 + threadIdx.x), cols - 1);
  int y = min(int(blockIdx.y * 16 + threadIdx.y), rows - 1);
  out[x * rows + y] = in[y * cols + x]; // here
}

void transpose(const float* in, float* out, int rows, int cols) {
  flip<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
}
