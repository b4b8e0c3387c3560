// With -G, nvcc computes `&tile[y][x]` as `tile + y * row_bytes + x * element_bytes`, with one addition for each
// subscript or member that is not at 0. This file matches those additions with the paths in the statement's text.
#include <algorithm>
#include <optional>
#include <utility>

#include "cuda/ptx/source_code.h"
#include "cuda/sim/decode/access_checks.h"
#include "cuda/sim/decode/register_use.h"
#include "cuda/sim/decode/subscript_match.h"
#include "cuda/sim/decode/sure_access.h"

namespace gridmark::sim {
namespace {

constexpr int kMostAdditions = 32;
constexpr int kMostPointers = 4;

class SubscriptFinder {
 public:
  SubscriptFinder(const ptx::Function& function, const ptx::DebugInfo& debug, const ptx::SourceCode& source)
      : function_(function), debug_(debug), source_(source), writers_(function.registers.size()) {
    for (u32 i = 0; i < function.body.size(); ++i) {
      for (const u32 reg : registers_written(function.body[i])) writers_[reg].push_back(i);
    }
  }

  void add_checks(u32 index, std::vector<AccessCheck>& checks) {
    const ptx::Instruction& access = function_.body[index];
    const bool loads = access.opcode == "ld", is_parameter = has_modifier(access, {"param"});
    if (!(loads || access.opcode == "st") || access.operands.size() != 2 || (loads && is_parameter)) return;
    // An element's address that is passed to a function goes to an atomic, or is a reference.
    const ptx::Operand address = is_parameter ? ptx::Operand{.kind = Kind::address, .items = {access.operands[1]}}
                                              : access.operands[loads ? 1 : 0];
    if (access.written_at.file != at_.file || access.written_at.line != at_.line) {
      at_ = access.written_at;
      statements_ = source_.around(at_);
    }
    if (statements_.paths.empty()) return;
    const u32 width = is_parameter ? 1 : access_width(access);
    const std::optional<Readings> readings = readings_of(address, index, 0);
    if (!readings) return;
    for (SubscriptCheck& check : subscript_checks_for(readings->sum, readings->layouts, width))
      checks.push_back({index, address, width, !loads && !is_parameter, std::move(check)});
  }

 private:
  /// An address, and the layout of each path in the text that starts where it does.
  struct Readings {
    AddressSum sum;
    std::vector<ptx::PathLayout> layouts;
  };

  /// The instruction that gives a register its value, if only one does and it has this opcode and these modifiers.
  const ptx::Instruction* defined_by(const ptx::Operand& operand, std::string_view opcode, std::size_t operands,
                                     std::initializer_list<std::string_view> modifiers = {}) const {
    if (operand.kind != Kind::reg || writers_[operand.index].size() != 1) return nullptr;
    const ptx::Instruction& writer = function_.body[writers_[operand.index][0]];
    const bool matches = writer.opcode == opcode && writer.operands.size() == operands && writer.guard < 0 &&
                         (modifiers.size() == 0 || std::ranges::equal(writer.modifiers, modifiers));
    return matches ? &writer : nullptr;
  }

  /// nvcc clears or copies a whole array, as for `= {}`, in a flat loop whose counter is no source variable.
  bool is_compilers_counter(const Term& term) const {
    const ptx::Instruction* copy = defined_by(term.index, "mov", 2);
    if (copy == nullptr || !is_register_copy(*copy) || is_named(term.index.index)) return false;
    // The result of `?:` is such a copy too, but all its values are set before it.
    const std::vector<u32>& writers = writers_[copy->operands[1].index];
    return !writers.empty() && &function_.body[writers.back()] > copy;
  }

  /// Returns nothing if the index's register may have changed by the time of the access, or is not a subscript.
  std::optional<Term> term_of(const ptx::Instruction& addition, u32 access) const {
    Term term{addition.operands[2]};
    const ptx::Instruction* reader = &addition;
    const auto* shift = defined_by(term.index, "shl", 3, {"b64"});
    const auto* scaling = shift != nullptr ? shift : defined_by(term.index, "mul", 3, {"lo", "s64"});
    if (scaling != nullptr && scaling->operands[2].kind == Kind::integer) {
      const u64 amount = scaling->operands[2].bits;
      term = {scaling->operands[1], term.type, shift != nullptr ? u64{1} << amount % 64 : amount};
      reader = scaling;
    }
    const auto* from_signed = defined_by(term.index, "cvt", 2, {"s64", "s32"});
    if (const auto* widening =
            from_signed != nullptr ? from_signed : defined_by(term.index, "cvt", 2, {"u64", "u32"})) {
      term = {widening->operands[1], from_signed != nullptr ? ptx::Type::s32 : ptx::Type::u32, term.stride};
      reader = widening;
    }
    const u32 read_at = reader - function_.body.data();
    const auto intervenes = [&](u32 write) { return read_at <= write && write < access; };
    if (term.index.kind != Kind::reg || read_at > access || std::ranges::any_of(writers_[term.index.index], intervenes))
      return std::nullopt;
    return is_compilers_counter(term) ? std::nullopt : std::optional(term);
  }

  /// Follows the additions of the access's own statement. A pointer into the array that was made earlier ends the sum.
  std::optional<AddressSum> sum_of(const ptx::Operand& address, u32 access) const {
    if (address.kind != Kind::address || address.items.size() != 1) return std::nullopt;
    AddressSum sum;
    u64 constant = address.bits;
    const ptx::Operand* base = address.items.data();
    for (int count = 0; count < kMostAdditions; ++count) {
      const ptx::Instruction* addition = defined_by(*base, "add", 3, {"s64"});
      if (addition == nullptr) addition = defined_by(*base, "or", 3, {"b64"});
      if (addition == nullptr || is_named(base->index)) break;
      // The address of a member of a parameter is computed before the function's first statement.
      const bool is_constant = addition->operands[2].kind == Kind::integer;
      if (!statements_.cover(addition->written_at) && !(is_constant && is_in_prologue(*addition))) break;
      base = &addition->operands[1];
      if (is_constant) {
        constant += addition->operands[2].bits;
        continue;
      }
      std::optional<Term> term = term_of(*addition, access);
      if (!term || addition->opcode != "add") return std::nullopt;
      term->constant = static_cast<s32>(std::exchange(constant, 0));
      sum.terms.insert(sum.terms.begin(), *term);
    }
    sum.root = *base;
    sum.constant = static_cast<s32>(constant);
    return sum;
  }

  bool is_in_prologue(const ptx::Instruction& instruction) const {
    const ptx::SourceLine start = function_.body[0].written_at;
    return instruction.written_at.file == start.file && instruction.written_at.line == start.line;
  }

  std::pair<std::string, std::string> key_of(u32 reg) const { return {function_.name, function_.registers[reg].name}; }
  bool is_named(u32 reg) const { return debug_.in_registers.contains(key_of(reg)); }

  /// The one source variable that holds the sum's start, if its root is a symbol's address. The sum becomes relative to
  /// it.
  const ptx::SourceVariable* variable_at(AddressSum& sum) const {
    const ptx::Operand* base = &sum.root;
    u64 offset = 0;
    // The address of a local variable is that of its function's depot, plus a constant.
    if (const auto* local = defined_by(*base, "add", 3, {"u64"});
        local != nullptr && local->operands[2].kind == Kind::integer) {
      base = &local->operands[1];
      offset = local->operands[2].bits;
    } else if (base->kind == Kind::reg && function_.registers[base->index].name == "%SP") {
      offset = std::exchange(sum.constant, 0);
    }
    for (int count = 0; count < kMostAdditions && base->kind == Kind::reg; ++count) {
      const ptx::Instruction* writer = defined_by(*base, "cvta", 2);
      if (writer == nullptr) writer = defined_by(*base, "cvt", 2, {"u64", "u32"});
      if (writer == nullptr) writer = defined_by(*base, "mov", 2);
      if (writer == nullptr || is_register_copy(*writer)) return nullptr;
      base = &writer->operands[1];
    }
    const auto declared =
        debug_.in_memory.find(base->kind == Kind::variable ? function_.variables[base->index].name : base->name);
    if (declared == debug_.in_memory.end()) return nullptr;
    offset += base->bits;
    const auto holds = [&](const ptx::SourceVariable& variable) {
      return offset - variable.offset < std::max<u64>(variable.bytes(), 1);
    };
    if (std::ranges::count_if(declared->second, holds) != 1) return nullptr;
    const ptx::SourceVariable& variable = *std::ranges::find_if(declared->second, holds);
    sum.constant += static_cast<s64>(offset - variable.offset);
    return &variable;
  }

  std::vector<ptx::PathRest> paths_from(const ptx::SourceVariable& variable) const {
    std::vector<ptx::PathRest> paths;
    for (const ptx::AccessPath& path : statements_.paths) {
      if (const auto start = ptx::start_at(debug_.entries, variable, path)) paths.push_back(*start);
    }
    return paths;
  }

  /// The paths that are at the pointer or reference which `root` holds.
  std::vector<ptx::PathRest> paths_through(const ptx::Operand& root, int depth) const {
    std::vector<ptx::PathRest> paths;
    if (root.kind != Kind::reg) return paths;
    if (const auto named = debug_.sharing_registers.find(key_of(root.index)); named != debug_.sharing_registers.end()) {
      for (const ptx::SourceVariable& variable : named->second) {
        for (const ptx::PathRest& path : paths_from(variable)) paths.push_back(path);
      }
    }
    const ptx::Instruction* load = defined_by(root, "ld", 2);
    if (load == nullptr || depth == kMostPointers) return paths;
    if (!statements_.cover(load->written_at) && !has_modifier(*load, {"param"})) return paths;
    const std::optional<Readings> pointer = readings_of(load->operands[1], load - function_.body.data(), depth + 1);
    if (!pointer) return {};
    for (const ptx::PathLayout& layout : pointer->layouts) {
      if (!is_within_bounds(pointer->sum, layout)) continue;
      if (!layout.rest) return {};
      paths.push_back(*layout.rest);
    }
    return paths;
  }

  /// Returns nothing if the text may reach this address in a way that no layout describes.
  std::optional<Readings> readings_of(const ptx::Operand& address, u32 access, int depth) const {
    const std::optional<AddressSum> sum = sum_of(address, access);
    if (!sum) return std::nullopt;
    Readings readings{*sum, {}};
    const auto add = [&](std::optional<ptx::PathLayout> layout) {
      if (layout) readings.layouts.push_back(std::move(*layout));
      return layout.has_value();
    };
    for (const ptx::PathRest& path : paths_through(sum->root, depth)) {
      if (!ptx::is_at_address(debug_.entries, path) || !add(ptx::layout_behind(debug_.entries, path)))
        return std::nullopt;
    }
    if (const ptx::SourceVariable* variable = variable_at(readings.sum)) {
      // A reference may be bound to a part of the variable, and share its register.
      for (ptx::PathLayout& layout : readings.layouts) layout.offset += readings.sum.constant - sum->constant;
      for (const ptx::PathRest& path : paths_from(*variable)) {
        if (!add(ptx::layout_within(debug_.entries, path))) return std::nullopt;
      }
    }
    return readings;
  }

  const ptx::Function& function_;
  const ptx::DebugInfo& debug_;
  const ptx::SourceCode& source_;
  std::vector<std::vector<u32>> writers_;  ///< for each register, the instructions that write it
  ptx::SourceLine at_;
  ptx::Statements statements_;  ///< those around `at_`
};

}  // namespace

std::vector<AccessCheck> find_subscript_checks(const ptx::Function& function, const ptx::Module& module,
                                               const ptx::DebugInfo& debug, const ptx::SourceCode& source) {
  std::vector<AccessCheck> checks;
  SubscriptFinder finder(function, debug, source);
  for (u32 i = 0; i < function.body.size(); ++i) finder.add_checks(i, checks);
  std::erase_if(checks, [&](const AccessCheck& check) {
    return has_modifier(function.body[check.instruction], {"param"}) &&
           !is_surely_accessed(function, check.instruction, module);
  });
  return checks;
}

}  // namespace gridmark::sim
