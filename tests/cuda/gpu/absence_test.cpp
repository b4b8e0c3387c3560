
#include <gmock/gmock.h>

#include <cstdlib>

#include "cuda/gpu/driver.h"

namespace gridmark::testing {
namespace {

using gpu::Absence;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string explanation(Absence absence, const fs::path& root) {
  try {
    gpu::explain_absence(absence, root);
  } catch (const gpu::NoGpu& error) {
    return std::string("none: ") + error.what();
  } catch (const SetupError& error) {
    return std::string("unusable: ") + error.what();
  }
}

TEST(AbsentGpu, IsExplainedByWhatTheMachineHas) {
  const TempFolder folder;
  const fs::path& root = folder.path();
  EXPECT_THAT(explanation(Absence::no_library, root), StartsWith("none: there is no NVIDIA driver"));

  write_file(root / "sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  write_file(root / "sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
  EXPECT_THAT(explanation(Absence::no_library, root), StartsWith("none: this machine has an NVIDIA card, but no"));

  write_file(root / "dev/nvidia3", "");
  EXPECT_THAT(explanation(Absence::no_library, root), ::testing::ContainsRegex("^unusable: .*libcuda.so.1 cannot"));
  EXPECT_THAT(explanation(Absence::stub_library, root), ::testing::ContainsRegex("^unusable: .*the toolkit's stub"));
  if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) {
    EXPECT_THAT(explanation(Absence::no_device, root), HasSubstr("--gres=gpu:1"));
  }
}

}  // namespace
}  // namespace gridmark::testing
