// The type of a source variable, as the debug sections describe it, in a form that its bytes can be read by.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cuda/ptx/debug_entries.h"

namespace gridmark::ptx {

enum class ScalarKind : std::uint8_t { signed_integer, unsigned_integer, boolean, real, half, bfloat16, pointer };

/// A number or a pointer within a variable.
struct ScalarPart {
  std::string path;  ///< such as ".x" or "[2]"; empty if it is the whole variable
  std::uint64_t offset = 0, bytes = 0;
  ScalarKind kind = ScalarKind::signed_integer;
  std::map<std::int64_t, std::string> enumerators;
  std::vector<ScalarPart> pointee;  ///< the first few parts of what a pointer points to
};

struct ValueType {
  std::string name;  ///< as in C++, such as "const float*"; empty if it has no simple one
  /// In the order of their declaration, up to a few thousand. A reference has none, and nor has a bit-field or a union.
  std::vector<ScalarPart> parts;
};

/// `type` is a key of `entries`.
ValueType read_value_type(const dwarf::Entries& entries, std::uint64_t type);

}  // namespace gridmark::ptx
