// Copies to and from host arrays that are not on the heap. Its arguments are a mode, and how many floats to copy.
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

struct Particles {
  float x[64], y[64], mass[128];
};

float* device;
float global[256];
Particles particles;
__constant__ float weights[1024];

void download(float* to, size_t bytes) {
  cudaMemcpy(to, device, bytes, cudaMemcpyDeviceToHost);  // download
}

void through_local(size_t bytes) {
  float local[256];
  download(local, bytes);
}

void from_local(size_t bytes) {
  const float local[256] = {};
  cudaMemcpyToSymbol(weights, local, bytes);  // symbol
}

void rows_of_static(size_t bytes) {
  static float rows[16][16];
  const size_t pitch = sizeof rows[0];
  cudaMemcpy2D(rows[0], pitch, device, pitch, pitch, (bytes + pitch - 1) / pitch, cudaMemcpyDeviceToHost);  // rows
}

void by_value(Particles own, size_t bytes) { download(own.x, bytes); }

// Each of these holds 256 floats, and is reached through its first part or from another thread.
void all_other_kinds(size_t bytes) {
  Particles own;
  alignas(256) float rows[16][16];
  float sized[bytes / sizeof(float)];
  static thread_local float per_thread[256];
  for (float* to : {particles.x, own.x, rows[0], sized + 0, per_thread + 0}) {
    download(to, bytes);
    std::thread(download, to, bytes).join();
  }
  by_value(own, bytes);
  cudaMemcpy(device, "a literal has no symbol", 24, cudaMemcpyHostToDevice);
}

int main(int, char** arguments) {
  const std::string mode = arguments[1];
  const size_t bytes = std::atoi(arguments[2]) * sizeof(float);
  cudaMalloc(&device, 4096);
  cudaMemset(device, 0, 4096);
  if (mode == "global" || mode == "all") download(global, bytes);
  if (mode == "middle" || mode == "all") download(global + 128, bytes / 2);
  if (mode == "rows" || mode == "all") rows_of_static(bytes);
  if (mode == "local" || mode == "all") through_local(bytes);
  if (mode == "symbol" || mode == "all") from_local(bytes);
  if (mode == "thread" || mode == "all") std::thread(through_local, bytes).join();
  if (mode == "heap" || mode == "all") download(std::vector<float>(512).data() + 256, bytes);
  if (mode == "all") all_other_kinds(bytes);
  cudaFree(device);
}
