#include "cuda/gpu/absence.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cuda/gpu/driver.h"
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
