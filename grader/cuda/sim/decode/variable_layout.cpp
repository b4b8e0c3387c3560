#include "cuda/sim/decode/variable_layout.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "cuda/sim/decode/address_bits.h"

namespace gridmark::sim {
namespace {

bool has_symbol(const ptx::Operand& operand, const std::string& name) {
  return (operand.kind == Kind::symbol && operand.name == name) ||
         std::ranges::any_of(operand.items, [&](const ptx::Operand& item) { return has_symbol(item, name); });
}

bool is_named_in(const FunctionList& functions, const std::string& name) {
  for (const ptx::Function* function : functions) {
    for (const ptx::Instruction& instruction : function->body) {
      const auto names_it = [&](const ptx::Operand& operand) { return has_symbol(operand, name); };
      if (std::ranges::any_of(instruction.operands, names_it)) return true;
    }
  }
  return false;
}

/// A kernel and the functions that it may come to.
struct CallTree {
  FunctionList functions;  ///< the kernel is first
  bool is_exact = true;    ///< false if a call goes through a pointer, and so every function is listed
};

CallTree call_tree_of(const ptx::Function& kernel, const ptx::Module& module) {
  CallTree tree{{&kernel}};
  const auto add = [&](const ptx::Function* function) {
    if (function != nullptr && !function->is_kernel && std::ranges::count(tree.functions, function) == 0)
      tree.functions.push_back(function);
  };
  for (std::size_t next = 0; next < tree.functions.size();) {
    for (const ptx::Instruction& instruction : tree.functions[next++]->body) {
      if (instruction.opcode != "call") continue;
      for (const ptx::Operand& callee : instruction.operands) {
        if (callee.kind == Kind::symbol) add(module.function(callee.name));
        tree.is_exact = tree.is_exact && callee.kind != Kind::reg;
      }
    }
  }
  if (tree.is_exact) return tree;
  for (const ptx::Function& function : module.functions) add(&function);
  return tree;
}

bool declares_shared_memory(const ptx::Function* function) {
  return std::ranges::count(function->variables, ptx::Space::shared, &ptx::Variable::space) > 0;
}

struct PackedVariable {
  const ptx::Variable* variable;
  bool is_in_order;  ///< the variables that come before it are certain
};

/// ptxas lays out the kernel's own variables, then those of the module, and then those of each called function.
std::vector<PackedVariable> variables_of(const CallTree& tree, const ptx::Module& module) {
  std::vector<PackedVariable> variables;
  const auto add = [&](const ptx::Variable& variable, bool is_in_order) {
    if (variable.space != ptx::Space::param && variable.bytes != 0) variables.push_back({&variable, is_in_order});
  };
  for (const ptx::Variable& variable : tree.functions[0]->variables) add(variable, true);
  for (const ptx::Variable& variable : module.variables) {
    if (is_named_in(tree.functions, variable.name)) add(variable, tree.is_exact);
  }
  // Functions come in the order of their first declarations, which a Module does not keep.
  const auto callees = std::span(tree.functions).subspan(1);
  const bool has_one_order = tree.is_exact && std::ranges::count_if(callees, declares_shared_memory) == 1;
  for (const ptx::Function* function : callees) {
    for (const ptx::Variable& variable : function->variables) add(variable, has_one_order);
  }
  return variables;
}

/// The alignment that a variable has in whatever order it is packed with the others of its space. Each kernel has its
/// own shared memory, and the other spaces hold the variables of the whole module.
u32 assured_alignment(const ptx::Variable& variable, const std::vector<PackedVariable>& packed,
                      const ptx::Module& module) {
  if (variable.space == ptx::Space::local) return variable.alignment;
  u64 common = kWidestAlignment;
  const auto pack_with = [&](const ptx::Variable& other) {
    if (&other != &variable && other.space == variable.space) common = std::gcd(common, other.bytes);
  };
  if (variable.space == ptx::Space::shared) {
    for (const PackedVariable& other : packed) pack_with(*other.variable);
  } else {
    std::ranges::for_each(module.variables, pack_with);
  }
  return std::max<u32>(variable.alignment, common);
}

}  // namespace

VariableLayout::VariableLayout(const ptx::Function& kernel, const ptx::Module& module) {
  const CallTree tree = call_tree_of(kernel, module);
  const std::vector<PackedVariable> packed = variables_of(tree, module);
  u64 shared_end = 0;
  for (const auto& [variable, is_in_order] : packed) {
    Placement& placement = placements_[variable];
    if (variable->space == ptx::Space::shared && is_in_order) {
      const u64 offset = (shared_end + variable->alignment - 1) / variable->alignment * variable->alignment;
      shared_end = offset + variable->bytes;
      placement.offset = offset;
    }
    u32 alignment = assured_alignment(*variable, packed, module);
    // Code that looks at the address may adapt to any place, so it is held only to the place that it is shown.
    if (alignment < kWidestAlignment && looks_at_address_bits(tree.functions, *variable))
      alignment = alignment_of(placement.skew());
    if (alignment < kWidestAlignment) placement.alignment = alignment;
  }
}

Placement VariableLayout::of(const ptx::Variable& variable) const {
  const auto found = placements_.find(&variable);
  return found == placements_.end() ? Placement{} : found->second;
}

}  // namespace gridmark::sim
