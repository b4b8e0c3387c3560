#include "cuda/ptx/link.h"

#include <algorithm>

#include "cuda/protocol/unit_symbol.h"

namespace gridmark::ptx {
namespace {

using Renaming = std::map<std::string, std::string>;

/// The dynamic shared array is `.extern` too, but no other file defines it.
bool is_defined_elsewhere(const Variable& variable) { return variable.is_extern && variable.space != Space::shared; }

Renaming definitions_of(const Module& module, std::size_t unit) {
  Renaming names;
  for (const Function& function : module.functions) names[function.name] = unit_symbol(function.name, unit);
  for (const Variable& variable : module.variables) {
    if (!is_defined_elsewhere(variable)) names[variable.name] = unit_symbol(variable.name, unit);
  }
  return names;
}

/// Moves one file's code and debug data into the joined module.
class UnitLinker {
 public:
  UnitLinker(LinkedModule& joined, std::size_t unit, const Renaming& own, const Renaming& all)
      : joined_(joined), unit_(unit), own_(own), all_(all) {}

  void add(Module module) {
    add_debug_data(read_debug_info(module));
    for (const auto& [number, path] : module.files) file_numbers_[number] = number_of(path);
    for (const std::uint32_t number : module.own_files) joined_.module.own_files.insert(file_numbers_[number]);
    for (Variable& variable : module.variables) {
      if (is_defined_elsewhere(variable) && all_.contains(variable.name)) continue;
      rename(variable.name);
      for (Relocation& relocation : variable.relocations) rename(relocation.symbol);
      joined_.module.variables.push_back(std::move(variable));
    }
    for (Function& function : module.functions) add(std::move(function));
    joined_.module.sections.merge(module.sections);
  }

 private:
  void rename(std::string& symbol) const {
    if (const auto own = own_.find(symbol); own != own_.end()) {
      symbol = own->second;
    } else if (const auto other = all_.find(symbol); other != all_.end()) {
      symbol = other->second;
    }
  }

  void rename(Operand& operand) const {
    if (operand.kind == Operand::Kind::symbol) rename(operand.name);
    for (Operand& item : operand.items) rename(item);
  }

  std::uint32_t number_of(const std::string& path) {
    std::map<std::uint32_t, std::string>& files = joined_.module.files;
    const auto known = std::ranges::find_if(files, [&](const auto& file) { return file.second == path; });
    return known != files.end() ? known->first : files.emplace(files.size() + 1, path).first->first;
  }

  void add(Function function) {
    rename(function.name);
    for (Variable& variable : function.variables) {
      if (variable.space != Space::param) variable.name = unit_symbol(variable.name, unit_);
    }
    for (Instruction& instruction : function.body) {
      instruction.written_at.file = file_numbers_[instruction.written_at.file];
      for (Operand& operand : instruction.operands) rename(operand);
    }
    joined_.module.functions.push_back(std::move(function));
  }

  /// Each file's entries are moved apart from the others', since they are keyed by their offset in its section.
  std::uint64_t moved(std::uint64_t entry) const { return entry == 0 ? 0 : entry + (std::uint64_t{unit_} << 32); }

  std::vector<SourceVariable> moved(std::vector<SourceVariable> variables) const {
    for (SourceVariable& variable : variables) {
      variable.type = moved(variable.type);
      variable.declaration = moved(variable.declaration);
    }
    return variables;
  }

  void add_debug_data(DebugInfo&& debug) {
    DebugInfo& all = joined_.debug;
    for (auto& [symbol, variables] : debug.in_memory)
      all.in_memory[unit_symbol(symbol, unit_)] = moved(std::move(variables));
    for (auto& [key, name] : debug.in_registers)
      all.in_registers[{unit_symbol(key.first, unit_), key.second}] = std::move(name);
    for (auto& [key, variables] : debug.sharing_registers)
      all.sharing_registers[{unit_symbol(key.first, unit_), key.second}] = moved(std::move(variables));
    for (auto& [at, entry] : debug.entries) {
      for (std::uint64_t* other : {&entry.type, &entry.origin, &entry.function}) *other = moved(*other);
      for (std::uint64_t& member : entry.members) member = moved(member);
      all.entries[moved(at)] = std::move(entry);
    }
  }

  LinkedModule& joined_;
  std::size_t unit_;
  const Renaming &own_, &all_;
  std::map<std::uint32_t, std::uint32_t> file_numbers_;
};

}  // namespace

LinkedModule link(Module only) {
  DebugInfo debug = read_debug_info(only);
  return {std::move(only), std::move(debug)};
}

LinkedModule link(std::vector<Module> units) {
  if (units.size() == 1) return link(std::move(units[0]));
  std::vector<Renaming> definitions;
  Renaming all;
  for (const Module& module : units) {
    const Renaming& own = definitions.emplace_back(definitions_of(module, definitions.size()));
    all.insert(own.begin(), own.end());
  }
  LinkedModule joined;
  for (std::size_t unit = 0; unit < units.size(); ++unit)
    UnitLinker(joined, unit, definitions[unit], all).add(std::move(units[unit]));
  return joined;
}

}  // namespace gridmark::ptx
