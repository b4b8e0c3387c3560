#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cuda/ptx/debug_entries.h"

namespace gridmark::ptx {

/// An array of which a subscript can be out of bounds while the address stays inside its variable.
struct SourceArray {
  std::string name;
  std::vector<std::uint64_t> extents;  ///< outermost first
  /// The first axis of a whole variable is left to the variable's own bounds, and behind a pointer it has no extent.
  bool has_open_end = false;

  std::size_t first_bounded_axis() const { return has_open_end ? 1 : 0; }
};

/// A variable as the source declares it.
struct SourceVariable {
  std::string name;
  std::uint64_t offset = 0;  ///< within its PTX symbol
  std::uint64_t element_bytes = 0;
  std::vector<std::uint64_t> extents;  ///< outermost first; empty for a scalar or a struct
  std::uint64_t type = 0;              ///< a key of DebugInfo::entries
  std::uint64_t declaration = 0;       ///< its own entry; each inlined copy of a function has others
  bool is_own = false;                 ///< it is declared in the program's own files

  std::uint64_t bytes() const;
};

/// What the DWARF sections of PTX compiled with -G say about variables.
struct DebugInfo {
  /// By PTX symbol. A function's local variables all share one symbol, its depot.
  std::map<std::string, std::vector<SourceVariable>> in_memory;
  /// The source variable that a register holds, by function symbol and register name.
  std::map<std::pair<std::string, std::string>, std::string> in_registers;
  /// All the variables that it holds, since a reference shares the register of what it is bound to.
  std::map<std::pair<std::string, std::string>, std::vector<SourceVariable>> sharing_registers;
  dwarf::Entries entries;
};

/// Empty for a module without debug sections. Throws SyntaxError if they are malformed.
DebugInfo read_debug_info(const Module& module);

}  // namespace gridmark::ptx
