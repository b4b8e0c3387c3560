#include "cuda/compile/toolkit_search.h"

#include <fmt/format.h>

#include <set>

#include "cuda/compile/nvcc_wheels.h"
#include "support/errors.h"
#include "support/sandbox/programs.h"

namespace gridmark {
namespace {

Toolkit toolkit_around(const fs::path& program, const ToolkitSearch& search, bool isolate) {
  Nvcc nvcc = describe_nvcc(program);
  std::vector<fs::path> folders = folders_of(search.settings.search_path);
  folders.insert(folders.end(), {nvcc.program.parent_path(), "/usr/bin"});
  HostCompiler host = choose_host_compiler(nvcc, search.settings.host_compiler, folders);
  return toolkit_of(std::move(nvcc), std::move(host), search.own, isolate);
}

fs::path named_nvcc(const CompilerSettings& settings) {
  std::vector<fs::path> folders = folders_of(settings.search_path);
  folders.insert(folders.begin(), fs::current_path());
  fs::path found = named_program(settings.nvcc, "nvcc", folders);
  if (found.empty())
    throw SetupError(fmt::format("GRIDMARK_NVCC is `{}`, and there is no such nvcc", settings.nvcc.string()));
  return found;
}

std::vector<fs::path> installed_folders(const ToolkitSearch& search) {
  std::vector<fs::path> folders = folders_of(search.settings.search_path);
  if (search.settings.cuda_home.is_absolute()) folders.push_back(search.settings.cuda_home / "bin");
  // The nvcc that built gridmark may be in none of the other places. A packaged gridmark records no such path.
  if (const fs::path own = GRIDMARK_BUILD_NVCC; !own.empty()) folders.push_back(own.parent_path());
  folders.emplace_back("/usr/local/cuda/bin");
  for (const fs::path& folder : files_matching("/usr/local", "cuda-*/bin")) folders.push_back(folder);
  folders.emplace_back("/usr/bin");
  return folders;
}

}  // namespace

Toolkit find_toolkit(const ToolkitSearch& search, bool isolate, std::optional<int> driver_cuda) {
  if (!search.settings.nvcc.empty()) return toolkit_around(named_nvcc(search.settings), search, isolate);

  std::set<fs::path> tried;
  std::optional<Toolkit> too_new;
  std::optional<std::string> objection;
  for (const auto folders : {installed_folders, nvcc_wheel_folders}) {
    for (const fs::path& folder : folders(search)) {
      const fs::path program = find_program("nvcc", {folder});
      if (program.empty() || !tried.insert(fs::canonical(program)).second) continue;
      try {
        Toolkit toolkit = toolkit_around(program, search, isolate);
        if (toolkit.nvcc.major() <= driver_cuda.value_or(kNewestCuda)) return toolkit;
        if (!too_new) too_new = std::move(toolkit);
      } catch (const UnusableNvcc& error) {
        if (!objection) objection = error.what();
      }
    }
  }
  if (too_new) return *too_new;
  throw UnusableNvcc(
      objection.value_or("nvcc is missing (it needs no GPU); put the CUDA toolkit's bin folder on PATH") +
      (has_fetched_nvcc(search.cache) ? "" : "; or run `gridmark fetch-nvcc`, which downloads the nvcc of CUDA 13"));
}

}  // namespace gridmark
