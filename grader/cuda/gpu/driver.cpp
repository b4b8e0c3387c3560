#include "cuda/gpu/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "cuda/compile/nvcc.h"
#include "cuda/gpu/absence.h"

namespace gridmark::gpu {

namespace {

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
  if (handle_ == nullptr) explain_absence(Absence::no_library);
}

void* DriverLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr)
    throw SetupError(fmt::format("the NVIDIA driver lacks {}; install one for CUDA {} or newer", symbol, kOldestCuda));
  return address;
}

void DriverLibrary::fail(const char* symbol, CUresult result) const {
  // Trying again would only freeze the display once more.
  if (result == CUDA_ERROR_LAUNCH_TIMEOUT) {
    throw SetupError(
        "the GPU drives a display, whose watchdog stopped a kernel before gridmark's time limit; use a card "
        "without a display");
  }
  const char* name = nullptr;
  reinterpret_cast<decltype(&cuGetErrorName)>(find("cuGetErrorName"))(result, &name);
  throw DriverError(result, fmt::format("{} fails with {} ({}){}", symbol, name != nullptr ? name : "an unknown error",
                                        static_cast<int>(result), likely_cause(result)));
}

int DriverLibrary::version() const {
  int version = 0;
  Entry<decltype(cuDriverGetVersion)>(*this, "cuDriverGetVersion")(&version);
  return version;
}

CUdevice Driver::first_device(int cuda_major) const {
  const CUresult started = init.unchecked(0);
  if (started == CUDA_ERROR_NO_DEVICE) explain_absence(Absence::no_device);
  if (started == CUDA_ERROR_STUB_LIBRARY) explain_absence(Absence::stub_library);
  if (started != CUDA_SUCCESS) library.fail("cuInit", started);
  const int version = library.version(), major = version / 1000;
  const std::string serves = fmt::format("the NVIDIA driver serves CUDA up to {}.{}", major, version % 1000 / 10);
  if (major < kOldestCuda)
    throw SetupError(fmt::format("{}, and gridmark needs {}; update the driver", serves, kOldestCuda));
  if (major < cuda_major) {
    throw SetupError(fmt::format(
        "{0}, and gridmark has no nvcc that old; update the driver, or put the nvcc of CUDA {1} on PATH, as from "
        "conda-forge's `cuda-nvcc={1}`",
        serves, major));
  }
  CUdevice device = 0;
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
