// expect: fail out-of-bounds
// about: The launch sizes the extern shared tile in elements rather than bytes, so it is a quarter as large as it must be.
#include <cuda_runtime.h>

// Works for any block shape. The outermost threads only load.
__global__ void heatShared(const float* oldT, float* newT, int nx, int ny, float r)
{
    extern __shared__ float cache[];

    int w = blockDim.x, h = blockDim.y;
    int tx = threadIdx.x, ty = threadIdx.y;
    int gx = blockIdx.x * (w - 2) + tx;
    int gy = blockIdx.y * (h - 2) + ty;
    int me = ty * w + tx;

    if (gx < nx && gy < ny)
        cache[me] = oldT[gy * nx + gx]; // here
    __syncthreads();

    if (tx > 0 && tx < w - 1 && ty > 0 && ty < h - 1 && gx < nx - 1 && gy < ny - 1) {
        float centre = cache[me]; // here
        float others = cache[me - 1] + cache[me + 1] + cache[me - w] + cache[me + w]; // here
        newT[gy * nx + gx] = centre + r * (others - 4.0f * centre);
    }
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r)
{
    const size_t plateBytes = sizeof(float) * nx * ny;
    dim3 blockShape(32, 16);
    dim3 gridShape((nx - 2 + 29) / 30, (ny - 2 + 13) / 14);

    for (int step = 0; step < steps; step++) {
        cudaMemcpy(scratch, u, plateBytes, cudaMemcpyDeviceToDevice);
        heatShared<<<gridShape, blockShape, 32 * 16>>>(scratch, u, nx, ny, r);
    }
}
// help: with no sizeof
