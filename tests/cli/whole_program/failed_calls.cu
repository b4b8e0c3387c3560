// Each mode makes a call that fails. The first argument is the mode, and the second is 1 if the program does without
// it.
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void mark(int* out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = 1;
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  const bool copes = std::atoi(argv[2]) == 1;
  int* out;
  cudaMalloc(&out, sizeof(int));
  if (mode == "cooperative") {
    void* arguments[] = {&out};
    const cudaError_t error = cudaLaunchCooperativeKernel((void*)mark, 1000, 1024, arguments);  // cooperative
    if (error != cudaSuccess) std::puts("too large");
    if (error != cudaSuccess || !copes) mark<<<1, 32>>>(out);
  } else if (mode == "retry") {
    for (int threads = 4096; threads >= 1024; threads /= 2) {
      mark<<<1, threads>>>(out);  // retry
      if (cudaGetLastError() == cudaSuccess) break;
      if (!copes) return 0;
    }
  } else if (mode == "search") {
    for (int threads = 512; threads <= 4096; threads *= 2) {
      mark<<<1, threads>>>(out);  // search
      if (cudaGetLastError() != cudaSuccess && copes) break;
    }
  } else if (mode == "checked") {
    for (int threads = 1024; threads <= 2048; threads *= 2) {
      mark<<<1, threads>>>(out);  // checked
      if (cudaGetLastError() != cudaSuccess) std::exit(1);
    }
  } else if (mode == "allocate") {
    void* large;
    if (cudaMalloc(&large, size_t{1} << 50) != cudaSuccess && !copes) return 0;  // allocate
    mark<<<1, 32>>>(out);
  } else if (mode == "devices") {
    int count = 0;
    while (cudaSetDevice(count) == cudaSuccess) ++count;  // devices
    if (!copes) return 1;
  } else if (mode == "copy") {
    int two[2] = {};
    if (cudaMemcpy(out, two, sizeof two, cudaMemcpyHostToDevice) != cudaSuccess) mark<<<1, 32>>>(out);  // copy
  }
  cudaFree(out);
}
