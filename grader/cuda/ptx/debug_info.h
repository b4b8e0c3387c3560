#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cuda/ptx/module.h"

namespace gridmark::ptx {

/// A variable as the source declares it.
struct SourceVariable {
  std::string name;
  std::uint64_t offset = 0;  ///< within its PTX symbol
  std::uint64_t element_bytes = 0;
  std::vector<std::uint64_t> extents;  ///< outermost first; empty for a scalar or a struct

  std::uint64_t bytes() const;
};

/// What the DWARF sections of PTX compiled with -G say about variables.
struct DebugInfo {
  /// By PTX symbol. A function's local variables all share one symbol, its depot.
  std::map<std::string, std::vector<SourceVariable>> in_memory;
  /// The source variable that a register holds, by function symbol and register name.
  std::map<std::pair<std::string, std::string>, std::string> in_registers;
};

/// Empty for a module without debug sections. Throws SyntaxError if they are malformed.
DebugInfo read_debug_info(const Module& module);

}  // namespace gridmark::ptx
