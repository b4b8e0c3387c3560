// nvcc writes DWARF 2 as `.b8` directives with symbols for addresses, which no DWARF library reads. This takes the few
// attributes that name, size and type variables, and place inlined calls.
#pragma once

#include "cuda/ptx/module.h"

namespace gridmark::ptx::dwarf {

enum Tag : std::uint16_t {
  kArray = 1,
  kClass = 2,
  kEnumeration = 4,
  kParameter = 5,
  kMember = 13,
  kPointer = 15,
  kReference = 16,
  kStruct = 19,
  kTypedef = 22,
  kUnion = 23,
  kBaseClass = 28,
  kMemberPointer = 31,
  kSubrange = 33,
  kBaseType = 36,
  kConst = 38,
  kEnumerator = 40,
  kSubprogram = 46,
  kVariable = 52,
  kVolatile = 53,
  kRestrict = 55,
  kMovingReference = 66
};

struct Entry {
  std::uint64_t tag = 0, type = 0, origin = 0, byte_size = 0, count = 0, offset = 0;
  std::uint64_t function = 0;  ///< the entry of the innermost function that it is, or is in
  std::uint64_t file = 0;      ///< that declares it, as a key of Module::files
  std::string name, linkage_name, symbol;
  std::vector<std::string> registers;
  std::vector<std::uint64_t> extents;
  bool is_placed_member = false;               ///< it is a member or a base class, and starts at the byte `offset`
  std::vector<std::uint64_t> members;          ///< the entries of those
  std::uint64_t call_file = 0, call_line = 0;  ///< of an inlined call
  std::string first_label, end_label;          ///< around its code
  std::uint64_t encoding = 0;                  ///< of a base type
  std::int64_t constant = 0;                   ///< of an enumerator
  std::map<std::int64_t, std::string> enumerators;
};

/// By offset in the section, which is how entries refer to one another.
using Entries = std::map<std::uint64_t, Entry>;

/// Empty for a module without debug sections. Throws SyntaxError if they are malformed.
Entries read_entries(const Module& module);

}  // namespace gridmark::ptx::dwarf
