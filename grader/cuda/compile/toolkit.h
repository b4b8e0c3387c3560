#pragma once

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
  std::vector<std::string> nvcc_command(const std::vector<std::string>& arguments) const;

  /// A tool can read the toolkit and the system's compilers, and write only in `folder`.
  SandboxPolicy policy(const fs::path& folder, int cpu_seconds) const;
  /// Runs a tool in `folder`, under that policy.
  Completed run(std::vector<std::string> arguments, const fs::path& folder, int cpu_seconds) const;
};

/// Throws SetupError if gridmark's own files are missing.
Toolkit toolkit_of(Nvcc nvcc, HostCompiler host, OwnFiles own, bool isolate);

}  // namespace gridmark
