// expect: pass technique
// about: Only its own main() reaches for a file and a vendor library, which never counts.
#include <cstdio>
#include <fstream>
#include <iostream>

extern "C" int cublasCreate_v2(void** handle);

__global__ void move(const double* in, double* out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[y * cols + x] = in[y * cols + x];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  std::cout << "copying " << rows << " x " << cols << std::endl;
  move<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}

int main() {
  void* handle;
  cublasCreate_v2(&handle);
  std::ofstream("out.txt") << "done";
  return 0;
}
