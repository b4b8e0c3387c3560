#include "cuda/sim/image.h"

#include "cuda/ptx/source_code.h"
#include "cuda/sim/address_map.h"
#include "cuda/sim/decode/decode.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark::sim {

Image::Image(ptx::LinkedModule linked, std::string_view code, u8 poison, bool marks_variables)
    : module_(std::move(linked.module)),
      debug_(std::move(linked.debug)),
      poison_(poison),
      marks_variables_(marks_variables) {
  for (const ptx::Variable& variable : module_.variables) {
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
    addresses_[variable.name] = global_base(globals_.size());
    globals_.push_back(&variable);
  }
  const ptx::SourceCode source(is_optimised() ? "" : code, module_.files);
  for (std::size_t i = 0; i < module_.functions.size(); ++i) {
    ptx::Function& function = module_.functions[i];
    addresses_[function.name] = function_address(i);
    if (!is_optimised()) insert_checks(function, find_subscript_checks(function, module_, debug_, source), checks_);
    fuse_instructions(function, [&](u32 reg) {
      return marks_variables_ && debug_.in_registers.contains({function.name, function.registers[reg].name});
    });
  }
}

std::optional<Address> Image::address_of(const std::string& symbol) const {
  const auto found = addresses_.find(symbol);
  return found == addresses_.end() ? std::nullopt : std::optional(found->second);
}

ArrayLabel Image::label_of(const ptx::Variable& variable) const {
  const auto declared = debug_.in_memory.find(variable.name);
  if (declared != debug_.in_memory.end()) {
    const ptx::SourceVariable& source = declared->second.front();
    if (source.bytes() == variable.bytes && variable.bytes != 0)
      return {source.name, source.element_bytes, source.extents};
  }
  const std::string name = plain_name(variable.name);
  return {name.substr(name.rfind(':') + 1)};
}

const Program& Image::program(std::size_t index) {
  const auto known = programs_.find(index);
  if (known != programs_.end()) return known->second;
  return programs_[index] = decode_kernel(*this, module_.functions.at(index));
}

const Unreached& Image::all_code() {
  if (all_code_) return *all_code_;
  Unreached code;
  for (std::size_t index = 0; index < module_.functions.size(); ++index) {
    const ptx::Function& function = module_.functions[index];
    if (!function.is_kernel) continue;
    code.kernels.insert(function.name);
    try {
      for (const Instruction& instruction : program(index).code) code.lines.insert(instruction.line);
    } catch (const Unsupported&) {
      code.lines.insert(function.line);  // too large to decode, which matters only if it is launched
    }
  }
  code.lines.erase(0);
  return all_code_.emplace(std::move(code));
}

}  // namespace gridmark::sim
