#include "compile/toolkit.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kToolMemoryBytes = std::uint64_t{6} << 30;
constexpr std::uint64_t kToolFileBytes = 256 << 20;
/// The limit on processor time is the one that counts; the clock only ends a tool that is stuck.
constexpr int kClockPatience = 10;

fs::path find_program(const std::string& name, const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    if (!folder.is_absolute() || access((folder / name).c_str(), X_OK) != 0) continue;
    // A compiler cache would need a home of its own inside the sandbox.
    if (fs::canonical(folder / name).filename() != "ccache") return folder / name;
  }
  return {};
}

std::vector<fs::path> tool_folders(const Toolkit& toolkit) {
  return {toolkit.nvcc.parent_path(), toolkit.host_compiler.parent_path(), "/usr/bin", "/bin"};
}

/// Never a whole prefix: `share`, `src`, `etc` and `local` may hold labs or students' files.
std::vector<fs::path> readable_paths(const Toolkit& toolkit) {
  std::vector<fs::path> paths{"/etc/ld.so.cache", "/dev/urandom", toolkit.runtime_library};
  for (const fs::path& prefix : {fs::path("/"), fs::path("/usr"), toolkit.nvcc.parent_path().parent_path(),
                                 fs::canonical(toolkit.host_compiler).parent_path().parent_path()}) {
    for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "nvvm", "targets", "x86_64-conda-linux-gnu",
                             "aarch64-conda-linux-gnu"}) {
      paths.push_back(prefix / part);
    }
  }
  paths.emplace_back("/usr/local/include");
  paths.emplace_back("/etc/nvcc.profile");
  return paths;
}

}  // namespace

fs::path Toolkit::tool(const std::string& name) const {
  fs::path program = find_program(name, tool_folders(*this));
  if (program.empty())
    throw SetupError(fmt::format("`{}` is missing; it comes with the CUDA toolkit or with binutils", name));
  return program;
}

Completed Toolkit::run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds) const {
  std::string path = "PATH=";
  for (const fs::path& entry : tool_folders(*this)) path += entry.string() + (entry == "/bin" ? "" : ":");
  return run_to_end({.arguments = std::move(arguments),
                     .environment = std::vector<std::string>{path, "TMPDIR=" + folder.string(), "LC_ALL=C"},
                     .folder = folder,
                     .sandbox = SandboxPolicy{SyscallPolicy::tool,
                                              readable_paths(*this),
                                              {folder, "/dev/null"},
                                              kToolMemoryBytes,
                                              kToolFileBytes,
                                              cpu_seconds,
                                              isolate}},
                    std::chrono::seconds(kClockPatience * cpu_seconds));
}

Toolkit find_toolkit(const std::string& search_path, const fs::path& runtime_library, bool isolate) {
  std::vector<fs::path> folders{fs::path(GRIDMARK_NVCC).parent_path()};
  for (const std::string& folder : split(search_path + ":/usr/local/cuda/bin:/usr/bin", ':'))
    folders.emplace_back(folder);
  Toolkit toolkit{find_program("nvcc", folders), find_program("g++", folders), runtime_library};
  if (toolkit.nvcc.empty())
    throw SetupError(
        "nvcc is missing; install the CUDA toolkit 12 or 13 (no GPU is needed), or run scripts/build, which fetches "
        "it");
  if (toolkit.host_compiler.empty()) throw SetupError("g++ is missing; install it with `apt-get install g++`");
  if (!fs::exists(runtime_library)) throw SetupError(runtime_library.string() + " is missing; run scripts/build");
  toolkit.nvcc = fs::canonical(toolkit.nvcc);
  toolkit.isolate = isolate;

  const auto version_of = [](const fs::path& program) {
    return run_to_end({.arguments = {program, "--version"}}, std::chrono::seconds(60)).output;
  };
  const std::string banner = version_of(toolkit.nvcc);
  const std::size_t start = banner.find(", V");
  if (start == std::string::npos)
    throw SetupError(fmt::format("`{} --version` printed no version: {}", toolkit.nvcc.string(), banner));
  toolkit.version = banner.substr(start + 3, banner.find('\n', start) - start - 3);
  // The thin runtime shares struct layouts with the toolkit's headers.
  if (toolkit.major() != GRIDMARK_CUDA_MAJOR) {
    throw SetupError(
        fmt::format("gridmark was built for CUDA {}, but {} is version {}; remove build/ and run scripts/build",
                    GRIDMARK_CUDA_MAJOR, toolkit.nvcc.string(), toolkit.version));
  }
  toolkit.identity = digest(
      {banner, version_of(toolkit.host_compiler), read_file(runtime_library), isolate ? "confined" : "unconfined"});
  return toolkit;
}

}  // namespace gridmark
