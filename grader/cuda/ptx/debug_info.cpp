#include "cuda/ptx/debug_info.h"

#include <algorithm>

#include "cuda/ptx/debug_entries.h"
#include "cuda/ptx/library.h"
#include "support/text.h"

namespace gridmark::ptx {
namespace {

using dwarf::Entries;
using dwarf::Entry;
using enum dwarf::Tag;

constexpr int kDeepestType = 32;

void add_shape(const Entries& entries, std::uint64_t type, SourceVariable& variable) {
  for (int depth = 0; depth < kDeepestType && variable.element_bytes == 0 && entries.contains(type); ++depth) {
    const Entry& entry = entries.at(type);
    variable.extents.insert(variable.extents.end(), entry.extents.begin(), entry.extents.end());
    if (entry.tag == kMemberPointer) return;  // of no stated size
    // An empty functor takes one byte, which is copied though nothing writes it.
    if ((entry.tag == kStruct || entry.tag == kClass) && entry.byte_size == 1 && variable.extents.empty()) return;
    const bool is_address = entry.tag == kPointer || entry.tag == kReference || entry.tag == kMovingReference;
    if (entry.tag != kArray) variable.element_bytes = is_address ? 8 : entry.byte_size;
    type = entry.type;
  }
}

/// A variable in a namespace has its symbol for a name.
std::string written_name(const std::string& name) {
  const std::string plain = name.starts_with("_Z") ? plain_name(name) : name;
  return plain.substr(plain.rfind(':') + 1);
}

}  // namespace

std::uint64_t SourceVariable::bytes() const {
  std::uint64_t size = element_bytes;
  for (const std::uint64_t extent : extents) size *= extent;
  return size;
}

DebugInfo read_debug_info(const Module& module) {
  DebugInfo debug{.entries = dwarf::read_entries(module)};
  const Entries& entries = debug.entries;
  const auto declaration_of = [&](const Entry& entry) -> const Entry& {
    return entries.contains(entry.origin) ? entries.at(entry.origin) : entry;
  };
  for (const auto& [at, entry] : entries) {
    if (entry.tag != kVariable && entry.tag != kParameter) continue;
    const Entry& declared = declaration_of(entry);
    // A library's variables are treated as the compiler's temporaries are.
    if (is_library_file(module, declared.file)) continue;
    const bool is_foreign = declared.file != 0 && !module.own_files.contains(declared.file);
    SourceVariable variable{.name = written_name(declared.name),
                            .offset = entry.offset,
                            .type = declared.type,
                            .declaration = at,
                            .is_own = module.own_files.contains(declared.file) && !declared.name.empty()};
    add_shape(entries, declared.type, variable);
    const std::string function =
        entries.contains(entry.function) ? declaration_of(entries.at(entry.function)).linkage_name : "";
    for (const std::string& reg : entry.registers) {
      debug.in_registers[{function, reg}] = declared.name;
      debug.sharing_registers[{function, reg}].push_back(variable);
    }
    // Most of the toolkit's local variables have reserved names, by which checkers know them. The rest get one here.
    if (is_foreign && entry.symbol.starts_with("__local_depot") && !variable.name.starts_with("__"))
      variable.name.insert(0, "__");
    if (!entry.symbol.empty()) debug.in_memory[entry.symbol].push_back(std::move(variable));
  }
  return debug;
}

}  // namespace gridmark::ptx
