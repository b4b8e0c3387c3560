// Each function stores the transpose of in (rows x cols) in out (cols x rows), with kernels of your own.

void naive(const float* in, float* out, int rows, int cols) {
  // TODO 1: launch a kernel with a thread for each element.
}

void tiled(const float* in, float* out, int rows, int cols) {
  // TODO 2: launch a kernel that reads rows into a shared tile, and writes the tile's columns as rows.
}

void padded(const float* in, float* out, int rows, int cols) {
  // TODO 3: the same, with a tile whose columns do not lie in one bank.
}
