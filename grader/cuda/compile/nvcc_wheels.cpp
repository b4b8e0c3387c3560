#include "cuda/compile/nvcc_wheels.h"

#include <fmt/format.h>

#include "cuda/compile/cache_entry.h"
#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kWheelPrograms = "nvidia/cu13/bin";
constexpr std::chrono::hours kDownloadPatience(1);

fs::path wheels_in(const fs::path& cache) { return fs::absolute(cache) / ("nvcc-" + digest({GRIDMARK_NVCC_WHEELS})); }

/// An empty file whose name says how many entries the toolkit has.
fs::path receipt_of(const fs::path& wheels) {
  std::error_code absent;
  const auto count = std::distance(fs::recursive_directory_iterator(wheels / "nvidia", absent), {});
  return wheels / fmt::format("has-{}", count);
}

fs::path python_of(const ToolkitSearch& search) {
  return find_program("python3", folders_of(search.settings.search_path));
}

}  // namespace

std::vector<fs::path> nvcc_wheel_folders(const ToolkitSearch& search) {
  std::vector<fs::path> folders = files_matching(search.prefix, "lib*/python3*/*-packages");
  // pip's --target puts packages in the prefix itself.
  folders.push_back(search.prefix);
  if (has_fetched_nvcc(search.cache)) folders.push_back(wheels_in(search.cache));
  if (const fs::path python = python_of(search); !python.empty()) {
    for (const fs::path& folder :
         folders_of(output_of({python, "-c", "import sys; print(*sys.path, sep=':', end='')"})))
      folders.push_back(folder);
  }
  for (fs::path& folder : folders) folder /= kWheelPrograms;
  return folders;
}

bool has_fetched_nvcc(const fs::path& cache) { return fs::exists(receipt_of(wheels_in(cache))); }

void fetch_nvcc(const ToolkitSearch& search) {
  const fs::path python = python_of(search);
  if (python.empty()) throw SetupError("nvcc is fetched with pip, and python3 is missing; install python3-pip");
  const TempFolder draft(made_cache(search.cache));
  const Completed pip =
      run_to_end({.arguments = {"/usr/bin/env", "PIP_REQUIRE_VIRTUALENV=0", python, "-m", "pip", "install", "--quiet",
                                "--no-cache-dir", "--no-user", "--only-binary=:all:", "--target",
                                draft.path() / "wheels", GRIDMARK_NVCC_WHEELS}},
                 kDownloadPatience);
  if (contains(pip.output, "No module named pip"))
    throw SetupError(python.string() + " has no pip, with which nvcc is fetched; install python3-pip");
  if (!pip.status.ok())
    throw SetupError(fmt::format("could not fetch {}, which needs a network and pip 20.3 or newer:\n{}",
                                 GRIDMARK_NVCC_WHEELS, pip.output));
  // If another process fetched it meanwhile, that copy stays.
  if (has_fetched_nvcc(search.cache)) return;
  write_file(receipt_of(draft.path() / "wheels"), "");
  fs::remove_all(wheels_in(search.cache));
  fs::rename(draft.path() / "wheels", wheels_in(search.cache));
}

}  // namespace gridmark
