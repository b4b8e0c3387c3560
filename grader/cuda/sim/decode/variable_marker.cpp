#include "cuda/sim/decode/variable_marker.h"

#include <algorithm>
#include <span>

#include "cuda/sim/probes.h"

namespace gridmark::sim {
namespace {

using Storage = VariableMark::Storage;

std::span<const ptx::SourceVariable> variables_in(const Decoder& decoder, u32 reg) {
  const auto& all = decoder.builder.image.debug().sharing_registers;
  const auto found = all.find({decoder.frame.function.name, decoder.frame.function.registers[reg].name});
  return found == all.end() ? std::span<const ptx::SourceVariable>() : found->second;
}

bool copies_own_register(const Decoder& decoder, const ptx::SourceVariable& variable) {
  return is_register_copy(decoder.instruction()) &&
         std::ranges::count(variables_in(decoder, decoder.operand(1).index), variable.declaration,
                            &ptx::SourceVariable::declaration) > 0;
}

void emit_mark(Decoder& decoder, VariableMark mark) {
  Instruction& instruction = decoder.emit_action(std::move(mark));
  make_probe(instruction);
}

}  // namespace

VariableMark VariableMarker::mark_of(const ptx::SourceVariable& variable, Storage storage) {
  std::shared_ptr<const ptx::ValueType>& type = types_[variable.type];
  if (!type) type = std::make_shared<ptx::ValueType>(ptx::read_value_type(image_.debug().entries, variable.type));
  return {storage, variable.name, variable.declaration, type};
}

void VariableMarker::mark_in_memory(Decoder& prologue, u32 symbol) {
  Frame& frame = prologue.frame;
  const ptx::Variable& declared = frame.function.variables[symbol];
  const bool is_parameter = frame.is_kernel_parameter(symbol);
  if (!is_parameter && declared.space != ptx::Space::local) return;
  // In a later file of a program the debug data has that file's suffix, which a parameter's own name lacks.
  const std::string& function = frame.function.name;
  const std::string suffix = is_parameter ? function.substr(std::min(function.find('@'), function.size())) : "";
  const auto variables = image_.debug().in_memory.find(declared.name + suffix);
  if (variables == image_.debug().in_memory.end()) return;
  for (const ptx::SourceVariable& variable : variables->second) {
    if (!variable.is_own) continue;
    VariableMark mark = mark_of(variable, is_parameter ? Storage::parameter : Storage::local);
    mark.address = frame.address_of(symbol, variable.offset);
    emit_mark(prologue, std::move(mark));
  }
}

void VariableMarker::mark_entry(Decoder& prologue) {
  const ptx::Function& function = prologue.frame.function;
  if (!image_.marks_variables() || function.line == 0) return;
  for (u32 symbol = 0; symbol < function.variables.size(); ++symbol) mark_in_memory(prologue, symbol);
  if (!function.is_kernel) return;
  for (const std::vector<ptx::Variable>* symbols : {&image_.module().variables, &function.variables}) {
    for (const ptx::Variable& symbol : *symbols) {
      const auto declared = image_.debug().in_memory.find(symbol.name);
      if (symbol.space == ptx::Space::local || symbol.space == ptx::Space::param) continue;
      if (declared != image_.debug().in_memory.end() && declared->second.front().is_own)
        emit_mark(prologue, mark_of(declared->second.front(), Storage::shared_by_threads));
    }
  }
}

void VariableMarker::mark_results(Decoder& decoder) {
  if (!image_.marks_variables()) return;
  for (const u32 reg : registers_written(decoder.instruction())) {
    // Several instructions write a register only where paths meet. A variable that is said to be in it may be so on one
    // path alone, as `a` is in `a > b ? a : b`. The value goes on to a register of its own, which is marked.
    if (decoder.frame.uses[reg].writes > 1) continue;
    for (const ptx::SourceVariable& variable : variables_in(decoder, reg)) {
      if (!variable.is_own) continue;
      VariableMark mark = mark_of(variable, Storage::in_register);
      if (mark.type->parts.size() != 1) continue;
      mark.may_only_move = copies_own_register(decoder, variable);
      const Value value = mark.value = decoder.frame.reg(reg);
      if (decoder.frame.uses[reg].may_be_unwritten) mark.unset = decoder.frame.unwritten_flag(reg);
      emit_mark(decoder, std::move(mark));
      decoder.note_watched(value);
    }
  }
}

}  // namespace gridmark::sim
