#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/compile/host_compiler.h"
#include "support/sandbox/process.h"

namespace gridmark {

/// gridmark's own files that a toolkit compiles or links.
struct OwnFiles {
  fs::path sources;          ///< the folder that has cuda/ in it
  fs::path runtime_library;  ///< cuda/client, as gridmark's own build compiled it

  /// Headers that let a toolkit work with a glibc that is newer than itself.
  fs::path new_glibc() const { return sources / "cuda/compile/new_glibc"; }
};

enum class Warnings : std::uint8_t { off, on };

/// The CUDA toolkit and host compiler, and the sandbox that they run in.
struct Toolkit {
  Nvcc nvcc;
  HostCompiler host;
  OwnFiles own;
  std::string identity;  ///< a digest of all that a build's result depends on
  bool isolate = true;

  /// False for a card that is newer than the toolkit.
  bool assembles_for(int architecture) const;
  /// One of the programs that come with nvcc or the host compiler.
  fs::path tool(const std::string& name) const;
  /// The command that runs nvcc with this host compiler.
  std::vector<std::string> nvcc_command(const std::vector<std::string>& arguments,
                                        Warnings warnings = Warnings::off) const;

  /// A tool can read the toolkit and the system's compilers, and write only in `folder`.
  SandboxPolicy policy(const fs::path& folder, int cpu_seconds) const;
  /// Runs a tool in `folder` or in a subfolder of it, under that policy.
  Completed run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds,
                const fs::path& subfolder = {}) const;
};

/// Throws SetupError if gridmark's own files are missing.
Toolkit toolkit_of(Nvcc nvcc, HostCompiler host, OwnFiles own, bool isolate);

/// Where the user's environment says that compilers are. Any of these may be empty.
struct CompilerSettings {
  std::string search_path;  ///< PATH
  fs::path nvcc;            ///< GRIDMARK_NVCC
  fs::path host_compiler;   ///< NVCC_CCBIN
  fs::path cuda_home;       ///< CUDA_HOME
};

struct ToolkitSearch {
  CompilerSettings settings;
  OwnFiles own;
  fs::path prefix;  ///< where gridmark is installed; pip may have put NVIDIA's wheels there too
  fs::path cache;   ///< where `fetch_nvcc` puts the wheels
};

/// The nvcc that the settings name. If they name none, the first that works, from PATH, the toolkit's usual places, and
/// NVIDIA's wheels. One whose major version is past `driver_cuda` is taken only if there is no other.
/// Throws SetupError, saying what to install.
Toolkit find_toolkit(const ToolkitSearch& search, bool isolate, std::optional<int> driver_cuda = {});

}  // namespace gridmark
