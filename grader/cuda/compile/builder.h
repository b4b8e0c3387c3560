// Builds a CUDA program with the real nvcc, into three things: a host program that is linked to cuda/client in place of
// NVIDIA's runtime, the optimised PTX, and the unoptimised (-G) PTX.
#pragma once

#include <array>
#include <functional>
#include <variant>

#include "cuda/compile/diagnostics.h"
#include "cuda/compile/program_source.h"
#include "cuda/compile/toolkit.h"

namespace gridmark {

enum class Code : std::uint8_t { optimised, debug };

/// In a whole program's PTX and resource report, this ends the part of each .cu file.
constexpr char kEndOfUnit = '\f';

/// A folder of the cache that holds one compiled program.
struct Build {
  fs::path folder;
  std::string source_name;
  int architecture = 0;

  fs::path program() const { return folder / "program"; }
  fs::path optimised_ptx() const { return folder / "optimised.ptx"; }
  fs::path debug_ptx() const { return folder / "debug.ptx"; }
  fs::path ptx(Code code) const { return code == Code::debug ? debug_ptx() : optimised_ptx(); }
  fs::path resource_report() const { return folder / "ptxas.txt"; }
  /// The source and its own headers after preprocessing, as `own_lines` gives them.
  fs::path code() const { return folder / "code.txt"; }
  /// What nvcc printed when it made the unoptimised code.
  fs::path warnings() const { return folder / "warnings.txt"; }
  fs::path line_table() const { return folder / "lines.txt"; }
  fs::path cubin(int card) const { return folder / ("sm_" + std::to_string(card) + ".cubin"); }

  LineTable lines() const { return LineTable::from_text(read_file(line_table())); }

  std::array<fs::path, 7> products() const {
    return {program(), optimised_ptx(), debug_ptx(), resource_report(), code(), warnings(), line_table()};
  }
  /// Whether the cache holds all of the products, undamaged.
  bool is_intact() const;
};

using BuildResult = std::variant<Build, std::vector<Finding>>;

/// Compiles with the real nvcc, in the sandbox, and caches what succeeds by content, flags and toolkit.
/// Any number of threads and processes may share a cache.
class Builder {
 public:
  /// A source is compiled twice. With one core, the two compilers run in turn, which halves the memory that they need.
  Builder(Toolkit toolkit, const fs::path& cache, int cores = 2, BuildRules rules = {});

  const Toolkit& toolkit() const { return toolkit_; }
  const fs::path& cache() const { return cache_; }

  /// Returns findings if the source is wrong, and throws if the machine is the cause.
  BuildResult build(const Source& source, const EntryPoint& entry, int architecture, int cpu_seconds) const;
  BuildResult build(const ProgramSource& program, int architecture, int cpu_seconds) const;
  /// Makes `build.cubin(card)` for a card at least as new as the build. If this toolkit is older than the card, it
  /// makes nothing, and the driver compiles the PTX.
  void assemble(const Build& build, int card, int cpu_seconds) const;
  /// Throws SetupError unless a known-good file compiles and links.
  void prove_toolchain(int architecture) const;

 private:
  /// Leaves the products in the build's folder. Returns the source's errors, if it has any.
  using Make = std::function<std::vector<Finding>(const Build&)>;

  /// Throws SetupError unless the prelude compiles without the source, so that its mistakes are not blamed on that.
  void prove_prelude(const EntryPoint& entry, int architecture) const;
  /// `options` stands for all else that `make` depends on.
  BuildResult cached(const Source& source, const std::string& options, int architecture, int cpu_seconds,
                     const Make& make) const;
  std::vector<Finding> make(const Build& build, const Source& source, const EntryPoint& entry, int cpu_seconds) const;

  Toolkit toolkit_;
  fs::path cache_;
  int cores_;
  BuildRules rules_;
};

}  // namespace gridmark
