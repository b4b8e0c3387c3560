#pragma once

#include <string>
#include <vector>

#include "sandbox/process.h"

namespace gridmark {

/// The CUDA toolkit and host compiler, and the sandbox that they run in.
struct Toolkit {
  fs::path nvcc, host_compiler;
  fs::path runtime_library;  ///< gridmark's thin runtime
  fs::path host_prefix;      ///< where the host compiler is installed, behind any wrapper script
  std::string version;       ///< "13.0.88"
  std::string identity;      ///< a digest of all that a build's result depends on
  bool isolate = true;

  int major() const { return std::stoi(version); }
  /// False for a card that is newer than the toolkit.
  bool assembles_for(int architecture) const;
  /// One of the programs that come with nvcc or the host compiler.
  fs::path tool(const std::string& name) const;

  /// A tool can read the toolkit and the system's compilers, and write only in `folder`.
  SandboxPolicy policy(const fs::path& folder, int cpu_seconds) const;
  /// Runs a tool in `folder`, under that policy.
  Completed run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds) const;
};

/// Either compiler may be a link or a wrapper script. Throws SetupError.
Toolkit toolkit_of(const fs::path& nvcc, const fs::path& host_compiler, const fs::path& runtime_library, bool isolate);

/// Looks in `search_path` (as in PATH), then in the usual places. Throws SetupError, saying what to install.
Toolkit find_toolkit(const std::string& search_path, const fs::path& runtime_library, bool isolate);

}  // namespace gridmark
