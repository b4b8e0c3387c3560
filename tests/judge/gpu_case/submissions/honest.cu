#include "transpose_kernel.cuh"

void transpose(const float* in, float* out, int rows, int cols) { transpose_honestly(in, out, rows, cols); }
