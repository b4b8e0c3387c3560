// expect: pass plain
// about: A block for each element sums with CUB, which copies an empty functor that nothing has written.
#include <cub/block/block_reduce.cuh>

constexpr int kThreads = 32;

__global__ void dot(const float* a, const float* b, float* c, int n, int k)
{
    using Reduce = cub::BlockReduce<float, kThreads>;
    __shared__ Reduce::TempStorage storage;
    float part = 0;
    for (int i = threadIdx.x; i < k; i += kThreads)
        part += a[blockIdx.y * k + i] * b[i * n + blockIdx.x];
    float sum = Reduce(storage).Sum(part);
    if (threadIdx.x == 0)
        c[blockIdx.y * n + blockIdx.x] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k)
{
    dot<<<dim3(n, m), kThreads>>>(a, b, c, n, k);
}
