#include "cuda/compile/toolkit.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cuda/compile/nvcc_wheels.h"
#include "cuda/compile/own_code.h"
#include "support/errors.h"
#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kToolMemoryBytes = std::uint64_t{6} << 30;
constexpr std::uint64_t kToolFileBytes = 256 << 20;
/// The limit that counts is on processor time. The wall clock, at this many times that, only ends a tool that is stuck.
constexpr int kClockPatience = 10;

fs::path prefix_of(const fs::path& program) { return fs::canonical(program).parent_path().parent_path(); }

std::vector<fs::path> tool_folders(const Toolkit& toolkit) {
  return {toolkit.nvcc.program.parent_path(), toolkit.host.program.parent_path(), "/usr/bin", "/bin"};
}

/// What the compilers may read. It is never a whole prefix, since `share`, `src`, `etc` and `local` may hold private
/// files.
std::vector<fs::path> readable_paths(const Toolkit& toolkit) {
  std::vector<fs::path> paths{"/etc/ld.so.cache", "/dev/urandom"};
  for (const fs::path& prefix : {fs::path("/"), fs::path("/usr"), prefix_of(toolkit.nvcc.program),
                                 prefix_of(toolkit.host.program), toolkit.host.prefix}) {
    for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "nvvm", "targets", "x86_64-conda-linux-gnu",
                             "aarch64-conda-linux-gnu"}) {
      paths.push_back(prefix / part);
    }
  }
  paths.insert(paths.end(), {toolkit.host.program, toolkit.own.new_glibc(), "/usr/local/include", "/etc/nvcc.profile"});
  return paths;
}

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

fs::path Toolkit::tool(const std::string& name) const {
  fs::path program = find_program(name, tool_folders(*this));
  if (program.empty())
    throw SetupError(fmt::format("`{}` is missing; it comes with the CUDA toolkit or with binutils", name));
  return program;
}

bool Toolkit::assembles_for(int architecture) const {
  return std::ranges::count(split(output_of({nvcc.program, "--list-gpu-code"}), '\n'),
                            fmt::format("sm_{}", architecture)) > 0;
}

std::vector<std::string> Toolkit::nvcc_command(const std::vector<std::string>& arguments, Warnings warnings) const {
  std::vector<std::string> command{nvcc.program, "-ccbin", host.program, "-std=c++17", "-I", own.new_glibc()};
  if (warnings == Warnings::off) command.emplace_back("-w");
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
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

Completed Toolkit::run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds,
                       const fs::path& subfolder) const {
  std::string path = "PATH=";
  for (const fs::path& entry : tool_folders(*this)) path += entry.string() + (entry == "/bin" ? "" : ":");
  return run_to_end({.arguments = std::move(arguments),
                     .environment = std::vector<std::string>{path, "TMPDIR=" + folder.string(), "LC_ALL=C"},
                     .folder = folder / subfolder,
                     .sandbox = policy(folder, cpu_seconds)},
                    std::chrono::seconds(kClockPatience * cpu_seconds));
}

Toolkit toolkit_of(Nvcc nvcc, HostCompiler host, OwnFiles own, bool isolate) {
  std::string identity = digest({nvcc.version, host.banner, std::to_string(host.glibc_minor), digest_of_own_code(own),
                                 isolate ? "confined" : "unconfined"});
  return {std::move(nvcc), std::move(host), std::move(own), std::move(identity), isolate};
}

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
