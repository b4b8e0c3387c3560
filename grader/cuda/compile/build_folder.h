// What the builds of an entry function and of a whole program have in common.
#pragma once

#include "cuda/compile/source.h"
#include "cuda/compile/toolkit.h"

namespace gridmark {

/// A temporary folder with a copy of a source, in which the tools run confined. They leave their files in `.out`.
class BuildFolder {
 public:
  /// The source goes into the subfolder `home`, since some of its headers may lie above it.
  BuildFolder(const Toolkit& toolkit, const fs::path& cache, const Source& source, int cpu_seconds, fs::path home = {});

  const fs::path& path() const { return path_; }
  Completed run(std::vector<std::string> arguments) const;
  /// The findings for a tool that failed, given those in what it printed. Throws if the machine may be the cause.
  std::vector<Finding> blame(const Completed& failed, std::vector<Finding> findings) const;
  /// The source's lines, for reading the absolute paths that tools print.
  const LineTable& lines() const { return lines_; }

 private:
  const Toolkit& toolkit_;
  TempFolder work_;
  fs::path home_, path_;
  int cpu_seconds_;
  LineTable lines_;
};

/// The host can race with a stream only on pinned and managed memory, or with a callback. So only a program that may
/// have those pays for checks of its host accesses.
bool needs_host_checks(const Source& source);

/// nvcc's options that make optimised code and its host object, and keep the PTX in `out`.
std::vector<std::string> optimised_options(const HostCompiler& host, bool checks_accesses, int architecture,
                                           const std::string& out);
/// nvcc's options that make unoptimised code and its host object, and keep the PTX in `out`, without assembling it.
std::vector<std::string> variant_options(const HostCompiler& host, bool checks_accesses, int architecture,
                                         const std::string& out);
/// nvcc's options that make the unoptimised PTX.
std::vector<std::string> debug_options(int architecture, const std::string& out);

/// Links `inputs` and `.out/runtime` into `.out/program`. The linker sends calls of the functions in `wrapped`, and of
/// those that every program needs, to cuda/client, which defines each as `__wrap_` and its name.
std::vector<std::string> link_command(const HostCompiler& host, bool checks_accesses, std::vector<std::string> inputs,
                                      std::vector<std::string> wrapped);

}  // namespace gridmark
