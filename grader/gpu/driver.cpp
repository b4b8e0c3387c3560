#include "gpu/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

namespace gridmark::gpu {

namespace {

constexpr int kCudaMajor = CUDA_VERSION / 1000;

const char* likely_cause(CUresult result) {
  switch (result) {
    case CUDA_ERROR_DEVICE_UNAVAILABLE: return "; the card is in exclusive mode, and another process has it";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return "; libcuda and the kernel's module differ, as before a restart";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return "; the driver is older than the CUDA toolkit";
    default: return "";
  }
}

}  // namespace

DriverLibrary::DriverLibrary() : handle_(dlopen("libcuda.so.1", RTLD_NOW)) {
  if (handle_ != nullptr) return;
  if (access("/dev/nvidia0", F_OK) == 0)
    throw SetupError("there is a GPU (/dev/nvidia0), but its driver's libcuda.so.1 cannot be loaded");
  throw NoGpu("there is no NVIDIA driver here (libcuda.so.1 cannot be loaded)");
}

void* DriverLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr)
    throw SetupError(fmt::format("the NVIDIA driver lacks {}; install one for CUDA {} or newer", symbol, kCudaMajor));
  return address;
}

void DriverLibrary::fail(const char* symbol, CUresult result) const {
  // Trying again would only freeze the display once more.
  if (result == CUDA_ERROR_LAUNCH_TIMEOUT) {
    throw SetupError(
        "the GPU drives a display, whose watchdog stopped a kernel before the rubric's time limit; grade on a card "
        "without a display");
  }
  const char* name = nullptr;
  reinterpret_cast<decltype(&cuGetErrorName)>(find("cuGetErrorName"))(result, &name);
  throw DriverError(result, fmt::format("{} fails with {} ({}){}", symbol, name != nullptr ? name : "an unknown error",
                                        static_cast<int>(result), likely_cause(result)));
}

CUdevice Driver::first_device() const {
  CUdevice device = 0;
  const CUresult started = init.unchecked(0);
  if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY)
    throw NoGpu("the NVIDIA driver offers this process no GPU");
  if (started != CUDA_SUCCESS) library.fail("cuInit", started);
  int version = 0;
  Entry<decltype(cuDriverGetVersion)>(library, "cuDriverGetVersion")(&version);
  if (version / 1000 < kCudaMajor) {
    throw SetupError(fmt::format(
        "the NVIDIA driver serves CUDA up to {}.{}, and this gridmark uses CUDA {}; update the driver, or build "
        "gridmark with an older toolkit",
        version / 1000, version % 1000 / 10, kCudaMajor));
  }
  get_device(&device, 0);
  return device;
}

std::string Driver::uuid_of(CUdevice device) const {
  CUuuid uuid{};
  device_uuid(&uuid, device);
  std::string text;
  for (const char byte : uuid.bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

Owned<CUstream> Driver::new_stream(unsigned flags, int priority) const {
  CUstream stream = nullptr;
  create_stream(&stream, flags, priority);
  return {stream, destroy_stream};
}

Owned<CUevent> Driver::new_event(unsigned flags) const {
  CUevent event = nullptr;
  create_event(&event, flags);
  return {event, destroy_event};
}

Owned<CUmodule> Driver::new_module(const void* image) const {
  CUmodule module = nullptr;
  load_module(&module, image);
  return {module, unload_module};
}

}  // namespace gridmark::gpu
