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

fs::path prefix_of(const fs::path& program) { return fs::canonical(program).parent_path().parent_path(); }

std::string output_of(std::vector<std::string> arguments) {
  return run_to_end({.arguments = std::move(arguments)}, std::chrono::seconds(60)).output;
}

/// The rest of the line after the first `label`, or nothing.
std::string text_after(const std::string& text, std::string_view label) {
  const std::size_t found = text.find(label);
  if (found == std::string::npos) return {};
  const std::size_t start = found + label.size();
  return text.substr(start, text.find('\n', start) - start);
}

/// The real one has its profile beside it. Anything else is a wrapper, and is asked what it starts.
fs::path unwrapped_nvcc(const fs::path& found) {
  fs::path nvcc = fs::canonical(found);
  if (fs::exists(nvcc.parent_path() / "nvcc.profile")) return nvcc;
  const std::string plan = output_of({nvcc, "--dryrun", "-E", "none.cu"});
  const fs::path folder = text_after(plan, "_HERE_=");
  if (folder.empty()) throw SetupError(fmt::format("{} does not say where its toolkit is: {}", nvcc.string(), plan));
  return fs::canonical(folder / "nvcc");
}

std::vector<fs::path> tool_folders(const Toolkit& toolkit) {
  return {toolkit.nvcc.parent_path(), toolkit.host_compiler.parent_path(), "/usr/bin", "/bin"};
}

/// Never a whole prefix: `share`, `src`, `etc` and `local` may hold labs or students' files.
std::vector<fs::path> readable_paths(const Toolkit& toolkit) {
  std::vector<fs::path> paths{"/etc/ld.so.cache", "/dev/urandom", toolkit.runtime_library};
  for (const fs::path& prefix : {fs::path("/"), fs::path("/usr"), prefix_of(toolkit.nvcc),
                                 prefix_of(toolkit.host_compiler), toolkit.host_prefix}) {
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

bool Toolkit::assembles_for(int architecture) const {
  return std::ranges::count(split(output_of({nvcc, "--list-gpu-code"}), '\n'), fmt::format("sm_{}", architecture)) > 0;
}

SandboxPolicy Toolkit::policy(const fs::path& folder, int cpu_seconds) const {
  return {SyscallPolicy::tool,
          readable_paths(*this),
          {folder, "/dev/null"},
          kToolMemoryBytes,
          kToolFileBytes,
          cpu_seconds,
          isolate};
}

Completed Toolkit::run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds) const {
  std::string path = "PATH=";
  for (const fs::path& entry : tool_folders(*this)) path += entry.string() + (entry == "/bin" ? "" : ":");
  return run_to_end({.arguments = std::move(arguments),
                     .environment = std::vector<std::string>{path, "TMPDIR=" + folder.string(), "LC_ALL=C"},
                     .folder = folder,
                     .sandbox = policy(folder, cpu_seconds)},
                    std::chrono::seconds(kClockPatience * cpu_seconds));
}

Toolkit toolkit_of(const fs::path& nvcc, const fs::path& host_compiler, const fs::path& runtime_library, bool isolate) {
  if (!fs::exists(runtime_library)) throw SetupError(runtime_library.string() + " is missing; run scripts/build");
  const fs::path host_driver = text_after(output_of({host_compiler, "-v"}), "COLLECT_GCC=");
  Toolkit toolkit{.nvcc = unwrapped_nvcc(nvcc),
                  .host_compiler = host_compiler,
                  .runtime_library = runtime_library,
                  .host_prefix = prefix_of(host_driver.is_absolute() ? host_driver : host_compiler),
                  .isolate = isolate};

  const std::string banner = output_of({toolkit.nvcc, "--version"});
  toolkit.version = text_after(banner, ", V");
  if (toolkit.version.empty())
    throw SetupError(fmt::format("`{} --version` printed no version: {}", toolkit.nvcc.string(), banner));
  // The thin runtime shares struct layouts with the toolkit's headers.
  if (toolkit.major() != GRIDMARK_CUDA_MAJOR) {
    throw SetupError(
        fmt::format("gridmark was built for CUDA {}, but {} is version {}; remove build/ and run scripts/build",
                    GRIDMARK_CUDA_MAJOR, toolkit.nvcc.string(), toolkit.version));
  }
  toolkit.identity = digest({banner, output_of({host_compiler, "--version"}), read_file(runtime_library),
                             isolate ? "confined" : "unconfined"});
  return toolkit;
}

Toolkit find_toolkit(const std::string& search_path, const fs::path& runtime_library, bool isolate) {
  std::vector<fs::path> folders{fs::path(GRIDMARK_NVCC).parent_path()};
  for (const std::string& folder : split(search_path + ":/usr/local/cuda/bin:/usr/bin", ':'))
    folders.emplace_back(folder);
  const fs::path nvcc = find_program("nvcc", folders), host_compiler = find_program("g++", folders);
  if (nvcc.empty())
    throw SetupError(
        "nvcc is missing; install the CUDA toolkit 12 or 13 (no GPU is needed), or run scripts/build, which fetches "
        "it");
  if (host_compiler.empty()) throw SetupError("g++ is missing; install it with `apt-get install g++`");
  return toolkit_of(nvcc, host_compiler, runtime_library, isolate);
}

}  // namespace gridmark
