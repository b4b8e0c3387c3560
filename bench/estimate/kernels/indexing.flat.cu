// A copy on a 1D grid. DIVIDE finds the row and the column. Each thread takes RUN neighbouring elements.
//
// defaults: B=256 DIVIDE=0 RUN=1
// variants: B=256; B=1024; B=64 DIVIDE=1; DIVIDE=2; RUN=4; RUN=32
__global__ void copy(const double* in, double* out, int rows, int cols) {
  for (int j = 0; j < RUN; ++j) {
    const int i = (blockIdx.x * B + threadIdx.x) * RUN + j;
    if (i >= rows * cols) return;
    const int at = DIVIDE == 2 ? i % rows * cols + i / rows : DIVIDE == 1 ? i / cols * cols + i % cols : i;
    out[at] = in[at];
  }
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  copy<<<(rows * cols + B * RUN - 1) / (B * RUN), B>>>(in, out, rows, cols);
}
