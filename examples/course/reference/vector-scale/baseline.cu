// Right, but each thread takes a run of consecutive elements, so the loads of a warp lie apart.
__global__ void scale(float* x, float factor, int n) {
  const int threads = gridDim.x * blockDim.x;
  const int run = (n + threads - 1) / threads;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < first + run && i < n; ++i) x[i] *= factor;
}
