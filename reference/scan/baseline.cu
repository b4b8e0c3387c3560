// scan, baseline: doubling steps in global memory, with one launch for each.
//
// After the step of distance d, each element holds the sum of the 2d inputs that end at it. That takes log2(n) steps,
// and every one of them reads and writes the whole array.

constexpr int threads = 256;

__global__ void add_from_distance(const unsigned* from, unsigned* to, int n, int distance) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) to[i] = i >= distance ? from[i] + from[i - distance] : from[i];
}

void scan(const unsigned* in, unsigned* out, int n) {
  int steps = 1;
  while ((1LL << steps) < n) ++steps;

  // A step must not overwrite what other threads have yet to read. So two buffers take turns, and `out` has the last.
  unsigned* spare = nullptr;
  cudaMalloc(&spare, n * sizeof(unsigned));
  const unsigned* from = in;
  for (int step = 0; step < steps; ++step) {
    unsigned* to = (steps - step) % 2 == 1 ? out : spare;
    add_from_distance<<<(n - 1) / threads + 1, threads>>>(from, to, n, 1 << step);
    from = to;
  }
  cudaFree(spare);
}
