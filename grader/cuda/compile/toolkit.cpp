#include "cuda/compile/toolkit.h"

#include <fmt/format.h>

#include <algorithm>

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

std::vector<std::string> Toolkit::nvcc_command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command{nvcc.program, "-ccbin", host.program, "-std=c++17", "-w", "-I", own.new_glibc()};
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

Completed Toolkit::run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds) const {
  std::string path = "PATH=";
  for (const fs::path& entry : tool_folders(*this)) path += entry.string() + (entry == "/bin" ? "" : ":");
  return run_to_end({.arguments = std::move(arguments),
                     .environment = std::vector<std::string>{path, "TMPDIR=" + folder.string(), "LC_ALL=C"},
                     .folder = folder,
                     .sandbox = policy(folder, cpu_seconds)},
                    std::chrono::seconds(kClockPatience * cpu_seconds));
}

Toolkit toolkit_of(Nvcc nvcc, HostCompiler host, OwnFiles own, bool isolate) {
  std::string identity = digest({nvcc.version, host.banner, std::to_string(host.glibc_minor), digest_of_own_code(own),
                                 isolate ? "confined" : "unconfined"});
  return {std::move(nvcc), std::move(host), std::move(own), std::move(identity), isolate};
}

}  // namespace gridmark
