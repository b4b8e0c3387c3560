#include "cuda/sim/decode/frame.h"

#include <algorithm>

#include "cuda/sim/address_map.h"
#include "cuda/sim/decode/joined_accesses.h"
#include "support/errors.h"

namespace gridmark::sim {

Frame::Frame(ProgramBuilder& builder, const ptx::Function& function)
    : function(function), flow(function), uses(analyse_registers(function, flow)), builder_(builder) {
  assign_registers();
  find_addresses_taken();
  if (builder.image.is_optimised())
    joined_ = find_joined_accesses(function, flow, uses, builder.image.module(), builder.layout);
}

JoinedPart Frame::joined_part(const ptx::Instruction& access) const {
  return joined_.empty() ? JoinedPart{} : joined_.at(&access - function.body.data());
}

void Frame::assign_registers() {
  registers_.resize(function.registers.size());
  in_use_.resize(registers_.size());
  std::vector<bool> assigned(registers_.size());
  std::array<std::vector<Value>, 3> idle;
  for (const u32 block : flow.order()) {
    for (u32 i = flow.blocks()[block].begin; i < flow.blocks()[block].end; ++i) {
      std::vector<u32> touched = registers_read(function.body[i]);
      for (const u32 reg : registers_written(function.body[i])) touched.push_back(reg);
      std::ranges::sort(touched);
      touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
      for (const u32 reg : touched) {
        if (assigned[reg]) continue;
        assigned[reg] = true;
        const Width width = width_of(function.registers[reg].type);
        std::vector<Value>& pool = idle[static_cast<std::size_t>(width)];
        if (uses[reg].temporary && !pool.empty()) {
          registers_[reg] = pool.back();
          pool.pop_back();
        } else {
          registers_[reg] = builder_.new_value(width);
        }
        if (uses[reg].may_be_unwritten) unwritten_flags_[reg] = builder_.new_value(Width::bit);
      }
      // Slots are freed after the results have theirs, so that a result never shares a slot with an operand.
      for (const u32 reg : touched) {
        if (!uses[reg].temporary || uses[reg].last_instruction != i) continue;
        idle[static_cast<std::size_t>(registers_[reg].width)].push_back(registers_[reg]);
      }
    }
  }
}

bool Frame::alias(u32 index, Value fixed) {
  Value& own = registers_[index];
  if (own.width != fixed.width || uses[index].writes != 1 || uses[index].may_be_unwritten) return false;
  if (!in_use_[index]) own = fixed;
  return own.slot == fixed.slot;
}

void Frame::find_addresses_taken() {
  for (const ptx::Instruction& instruction : function.body) {
    if (instruction.opcode != "mov" || instruction.operands.size() != 2) continue;
    const ptx::Operand& source = instruction.operands[1];
    if (source.kind != Kind::variable) continue;
    const ptx::Variable& variable = function.variables[source.index];
    if (variable.name.starts_with("__local_depot")) depot_ = source.index;
    if (variable.space == ptx::Space::param && !function.is_kernel &&
        std::ranges::count(addressed_parameters_, source.index) == 0) {
      addressed_parameters_.push_back(source.index);
    }
  }
}

std::optional<u32> Frame::depot_in(u32 reg) const {
  const std::string& name = function.registers[reg].name;
  return name == "%SP" || name == "%SPL" ? depot_ : std::nullopt;
}

const std::vector<Value>& Frame::parameter(u32 variable) {
  const ptx::Variable& declared = function.variables[variable];
  if (declared.space != ptx::Space::param || declared.bytes > 32768) throw Unsupported("this way of passing arguments");
  std::vector<Value>& values = parameters_[variable];
  if (!values.empty()) return values;
  if (!declared.is_array) values.push_back(builder_.new_value(width_of(declared.type)));
  for (u64 offset = 0; declared.is_array && offset < declared.bytes; offset += 4) {
    values.push_back(builder_.new_value(Width::word));
  }
  return values;
}

/// The debug information says which source variable lies where in a depot. Each becomes a region with its own bounds,
/// and what it does not name (the compiler's temporaries) stays in a region that spans the whole depot.
std::vector<Frame::Piece> Frame::make_pieces(const ptx::Variable& variable) {
  std::vector<Piece> pieces;
  const auto declared = builder_.image.debug().in_memory.find(variable.name);
  if (declared != builder_.image.debug().in_memory.end()) {
    for (const ptx::SourceVariable& source : declared->second) {
      const auto overlaps = [&](const ptx::SourceVariable& other) {
        return &other != &source && other.offset < source.offset + source.bytes() &&
               source.offset < other.offset + other.bytes();
      };
      if (source.bytes() == 0 || std::ranges::any_of(declared->second, overlaps)) continue;
      const Address address = builder_.new_local({source.name, source.element_bytes, source.extents}, source.bytes());
      pieces.push_back({source.offset, source.bytes(), address});
    }
  }
  pieces.push_back(
      {0, variable.bytes, builder_.new_local({"variables"}, variable.bytes, builder_.layout.of(variable))});
  return pieces;
}

Address Frame::address_of(u32 variable, u64 offset) {
  const ptx::Variable& declared = function.variables[variable];
  if (is_kernel_parameter(variable)) return kParameterBase + ptx::parameter_offsets(function)[variable] + offset;
  if (declared.space == ptx::Space::shared) return builder_.shared_address(declared) + offset;
  if (declared.space != ptx::Space::local && declared.space != ptx::Space::param) {
    throw Unsupported("a global variable declared inside a PTX function");
  }
  if (!pieces_.contains(variable)) pieces_.emplace(variable, make_pieces(declared));
  const std::vector<Piece>& pieces = pieces_[variable];
  const auto piece = std::find_if(pieces.begin(), pieces.end() - 1,
                                  [&](const Piece& candidate) { return offset - candidate.offset < candidate.bytes; });
  return piece->address + (offset - piece->offset);
}

}  // namespace gridmark::sim
