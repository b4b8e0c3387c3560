#include "gpu/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "support/errors.h"

namespace gridmark::gpu {

DriverLibrary::DriverLibrary() : handle_(dlopen("libcuda.so.1", RTLD_NOW)) {
  if (handle_ == nullptr) throw SetupError("there is no NVIDIA driver here (libcuda.so.1 cannot be loaded)");
}

void* DriverLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr)
    throw SetupError(fmt::format("the NVIDIA driver lacks {}; install one for CUDA 12 or newer", symbol));
  return address;
}

void DriverLibrary::fail(const char* symbol, CUresult result) const {
  const char* name = nullptr;
  reinterpret_cast<decltype(&cuGetErrorName)>(find("cuGetErrorName"))(result, &name);
  throw DriverError(result, fmt::format("{} fails with {} ({})", symbol, name != nullptr ? name : "an unknown error",
                                        static_cast<int>(result)));
}

CUdevice Driver::first_device() const {
  CUdevice device = 0;
  init(0);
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
