#include "cuda/gpu/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cuda/compile/nvcc.h"
#include "support/sandbox/programs.h"

namespace gridmark::gpu {
namespace {

/// NVIDIA's vendor number, and the class of display controllers.
bool is_nvidia_card(const fs::path& device) {
  try {
    return read_file(device / "vendor").starts_with("0x10de") && read_file(device / "class").starts_with("0x03");
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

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

void explain_absence(Absence absence, const fs::path& root) {
  const std::vector<fs::path> cards = files_matching(root, "dev/nvidia[0-9]*");
  if (!cards.empty() && absence == Absence::no_library) {
    throw SetupError(
        fmt::format("there is a GPU ({}), but its driver's libcuda.so.1 cannot be loaded; install that, or add "
                    "its folder to LD_LIBRARY_PATH",
                    cards[0].string()));
  }
  if (!cards.empty() && absence == Absence::stub_library) {
    throw SetupError(
        fmt::format("there is a GPU ({}), but libcuda.so.1 is the toolkit's stub; take the folder `stubs` off "
                    "LD_LIBRARY_PATH",
                    cards[0].string()));
  }
  if (const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES"); chosen != nullptr && absence == Absence::no_device)
    throw NoGpu(
        fmt::format("the NVIDIA driver offers this process no GPU, with CUDA_VISIBLE_DEVICES set to `{}`", chosen));
  if (!cards.empty()) {
    const auto may_use = [](const fs::path& card) { return access(card.c_str(), R_OK | W_OK) == 0; };
    throw NoGpu(
        std::ranges::any_of(cards, may_use)
            ? "the NVIDIA driver offers this process no GPU; a job must ask for one, as with --gres=gpu:1"
            : fmt::format("this user or job may not open {}; join its group, or ask for a GPU, as with --gres=gpu:1",
                          cards[0].string()));
  }
  if (std::ranges::any_of(files_matching(root, "sys/bus/pci/devices/*"), is_nvidia_card)) {
    throw NoGpu(
        "this machine has an NVIDIA card, but no /dev/nvidia0; load NVIDIA's driver, or start the container with "
        "--gpus all");
  }
  throw NoGpu(absence == Absence::no_device ? "the NVIDIA driver offers this process no GPU"
                                            : "there is no NVIDIA driver here (libcuda.so.1 cannot be loaded)");
}

}  // namespace gridmark::gpu
