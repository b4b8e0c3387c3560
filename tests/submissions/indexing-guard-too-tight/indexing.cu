// expect: fail wrong-result
// about: The grid is rounded up, but the guard stops one short on both axes, so the last row and column are never copied.
#include <cuda_runtime.h>

__global__ void copy(const double* in, double* out, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows - 1 && col < cols - 1)
        out[row * cols + col] = in[row * cols + col];
}

void copy_matrix(const double* in, double* out, int rows, int cols)
{
    dim3 block(32, 8);
    dim3 grid((cols + 31) / 32, (rows + 7) / 8);
    copy<<<grid, block>>>(in, out, rows, cols);
}
// help: no thread writes the last row
