// What a copy returns if its host side starts in pinned memory and does not end there.
#include "probe.cuh"

namespace {

constexpr size_t kPage = 4096;

void say(const std::string& label, cudaError_t error) {
  std::printf("%s: %s\n", label.c_str(), cudaGetErrorName(error));
  MUST(cudaDeviceSynchronize());
  cudaGetLastError();
}

void copy_from(const std::string& kind, u8* host, size_t bytes) {
  const Buffer<u8> device(4 * kPage);
  std::vector<u8> pageable(4 * kPage);
  for (const size_t more : {size_t{0}, size_t{1}, size_t{256}, kPage}) {
    const std::string label = kind + ", " + std::to_string(more) + " more, ";
    const size_t size = bytes + more;
    say(label + "upload", cudaMemcpy(device.get(), host, size, cudaMemcpyHostToDevice));
    say(label + "from the middle", cudaMemcpyAsync(device.get(), host + 64, size - 64, cudaMemcpyDefault));
    say(label + "rows", cudaMemcpy2D(device.get(), 8, host, size - 8, 8, 2, cudaMemcpyHostToDevice));
    say(label + "within the host", cudaMemcpy(pageable.data(), host, size, cudaMemcpyDefault));
    if (more <= 1) say(label + "download", cudaMemcpy(host, device.get(), size, cudaMemcpyDeviceToHost));
  }
}

}  // namespace

void probe() {
  u8* allocated = nullptr;
  MUST(cudaMallocHost(&allocated, 200));
  copy_from("allocated", allocated, 200);
  MUST(cudaFreeHost(allocated));
  alignas(kPage) static u8 memory[4 * kPage];
  for (const size_t bytes : {size_t{200}, kPage}) {
    MUST(cudaHostRegister(memory, bytes, 0));
    copy_from("registered " + std::to_string(bytes), memory, bytes);
    MUST(cudaHostUnregister(memory));
  }
}
