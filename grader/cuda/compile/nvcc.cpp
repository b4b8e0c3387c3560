#include "cuda/compile/nvcc.h"

#include <fmt/format.h>

#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The real nvcc has nvcc.profile beside it. Any other is a wrapper script, which is run to learn where the real one
/// is.
fs::path unwrapped_nvcc(const fs::path& found) {
  fs::path nvcc = fs::canonical(found);
  if (fs::exists(nvcc.parent_path() / "nvcc.profile")) return nvcc;
  const std::string plan = output_of({nvcc, "--dryrun", "-E", "none.cu"});
  const fs::path folder = text_after(plan, "_HERE_=");
  if (folder.empty()) throw UnusableNvcc(fmt::format("{} does not say where its toolkit is: {}", nvcc.string(), plan));
  return fs::canonical(folder / "nvcc");
}

/// NVIDIA's installer and wheels, conda, and Debian each put the headers in a different place.
fs::path headers_of(const fs::path& nvcc) {
  const fs::path top = nvcc.parent_path().parent_path();
  std::vector<fs::path> folders = files_matching(top, "targets/*/include");
  folders.insert(folders.begin(), top / "include");
  if (top.filename() == "nvidia-cuda-toolkit") folders.emplace_back("/usr/include");
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / "cuda_runtime_api.h") && fs::exists(folder / "crt/host_config.h")) return folder;
  }
  throw UnusableNvcc(nvcc.string() + " lacks the headers of CUDA's runtime, which are in the package cudart-dev");
}

}  // namespace

Nvcc describe_nvcc(const fs::path& program) {
  Nvcc nvcc;
  try {
    nvcc.program = unwrapped_nvcc(program);
    const std::string banner = output_of({nvcc.program, "--version"});
    if (number_after(banner, ", V") == 0)
      throw UnusableNvcc(fmt::format("`{} --version` printed no version: {}", nvcc.program.string(), banner));
    nvcc.version = text_after(banner, ", V");
  } catch (const std::system_error& error) {
    throw UnusableNvcc(error.what());
  }
  if (nvcc.major() < kOldestCuda || nvcc.major() > kNewestCuda) {
    throw UnusableNvcc(fmt::format("{} is of CUDA {}, and gridmark needs CUDA {} or {}", program.string(), nvcc.version,
                                   kOldestCuda, kNewestCuda));
  }
  nvcc.headers = headers_of(nvcc.program);
  nvcc.newest_gcc = number_after(read_file(nvcc.headers / "crt/host_config.h"), "gcc versions later than ");
  return nvcc;
}

}  // namespace gridmark
