// expect: pass technique
// about: The host code calls functions for which the C and C++ libraries, old ones above all, open files by themselves.
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

__global__ void copy(const double* in, double* out, int count) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) out[i] = in[i];
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  std::setlocale(LC_ALL, "");
  std::random_device device;
  std::vector<unsigned> keys(1000, device());
  std::qsort(keys.data(), keys.size(), sizeof keys[0], [](const void*, const void*) { return 0; });
  const std::time_t now = std::time(nullptr);
  static std::once_flag once;
  std::call_once(once, [&] {
    std::cout << std::ctime(&now) << std::thread::hardware_concurrency() << sysconf(_SC_NPROCESSORS_CONF)
              << device.entropy() << std::filesystem::path("a.cu").extension() << std::endl;
  });
  copy<<<(rows * cols + 255) / 256, 256>>>(in, out, rows * cols);
}
