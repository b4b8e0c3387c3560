#include "compile/nvcc_wheels.h"

#include <fmt/format.h>

#include "compile/cache_entry.h"
#include "sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kWheelPrograms = "nvidia/cu13/bin";
constexpr std::chrono::hours kDownloadPatience(1);

fs::path wheels_in(const fs::path& cache) { return fs::absolute(cache) / ("nvcc-" + digest({GRIDMARK_NVCC_WHEELS})); }

fs::path python_of(const ToolkitSearch& search) {
  return find_program("python3", folders_of(search.settings.search_path));
}

}  // namespace

std::vector<fs::path> nvcc_wheel_folders(const ToolkitSearch& search) {
  std::vector<fs::path> folders = files_matching(search.prefix, "lib*/python3*/*-packages");
  // pip's --target puts packages in the prefix itself.
  folders.insert(folders.end(), {search.prefix, wheels_in(search.cache)});
  if (const fs::path python = python_of(search); !python.empty()) {
    for (const fs::path& folder :
         folders_of(output_of({python, "-c", "import sys; print(*sys.path, sep=':', end='')"})))
      folders.push_back(folder);
  }
  for (fs::path& folder : folders) folder /= kWheelPrograms;
  return folders;
}

fs::path fetched_nvcc(const fs::path& cache) { return wheels_in(cache) / kWheelPrograms / "nvcc"; }

void fetch_nvcc(const ToolkitSearch& search) {
  const fs::path python = python_of(search);
  if (python.empty()) throw SetupError("nvcc is fetched with pip, and python3 is missing; install python3-pip");
  const TempFolder draft(made_cache(search.cache));
  const Completed pip =
      run_to_end({.arguments = {python, "-m", "pip", "install", "--quiet", "--no-cache-dir", "--no-user",
                                "--only-binary=:all:", "--target", draft.path() / "wheels", GRIDMARK_NVCC_WHEELS}},
                 kDownloadPatience);
  if (contains(pip.output, "No module named pip"))
    throw SetupError(python.string() + " has no pip, with which nvcc is fetched; install python3-pip");
  if (!pip.status.ok())
    throw SetupError(
        fmt::format("pip, which must be 20.3 or newer, could not fetch {}:\n{}", GRIDMARK_NVCC_WHEELS, pip.output));
  // If another process fetched it meanwhile, that copy stays.
  if (fs::exists(fetched_nvcc(search.cache))) return;
  fs::remove_all(wheels_in(search.cache));
  fs::rename(draft.path() / "wheels", wheels_in(search.cache));
}

}  // namespace gridmark
