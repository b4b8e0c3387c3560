#include "debug/trace/array_types.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "cuda/sim/launch.h"
#include "cuda/sim/variable_mark.h"

namespace gridmark {
namespace {

/// The type of all the parts, if they have only one, as those of an array or of a float4 do.
std::optional<ElementType> common_type(const std::vector<ptx::ScalarPart>& parts) {
  const std::optional<ElementType> first = parts.empty() ? std::nullopt : element_type_of(parts[0]);
  const auto is_alike = [&](const ptx::ScalarPart& part) { return element_type_of(part) == first; };
  return std::ranges::all_of(parts, is_alike) ? first : std::nullopt;
}

}  // namespace

std::optional<ElementType> element_type_of(const ptx::ScalarPart& part) {
  using enum ElementType;
  const int size = std::countr_zero(part.bytes);
  switch (part.kind) {
    case ptx::ScalarKind::signed_integer: return std::array{int8, int16, int32, int64}.at(size);
    case ptx::ScalarKind::unsigned_integer:
    case ptx::ScalarKind::boolean: return std::array{uint8, uint16, uint32, uint64}.at(size);
    case ptx::ScalarKind::half: return float16;
    case ptx::ScalarKind::bfloat16: return bfloat16;
    case ptx::ScalarKind::real:
      if (part.bytes >= sizeof(float)) return part.bytes == sizeof(float) ? float32 : float64;
      break;
    case ptx::ScalarKind::pointer: break;
  }
  return std::nullopt;
}

void ArrayTypes::on_launch(const sim::Launch& launch) {
  using enum sim::VariableMark::Storage;
  last_region_ = nullptr;
  // The marks that tell these types are at the start of the kernel, before any jump.
  for (const sim::Instruction& instruction : launch.program.code) {
    if (instruction.flow != sim::Flow::next) break;
    const sim::VariableMark* const mark = sim::variable_mark_of(instruction);
    if (mark != nullptr && mark->storage == shared_by_threads) {
      variables_.erase(mark->name);
      if (const std::optional<ElementType> type = common_type(mark->type->parts)) variables_[mark->name] = *type;
    }
    if (mark == nullptr || mark->storage != parameter) continue;
    for (const ptx::ScalarPart& part : mark->type->parts) {
      const std::optional<ElementType> type = common_type(part.pointee);
      const sim::u64 offset = mark->address - launch.parameters->base + part.offset;
      if (!type || offset + sizeof(Address) > launch.parameters->size) continue;
      const sim::Region* const region = launch.find(sim::read_as<Address>(&launch.parameters->bytes[offset]));
      if (region != nullptr && region->allocated) allocations_.try_emplace(region->label.name, *type);
    }
  }
}

void ArrayTypes::on_access(const sim::Access& access) {
  if (access.region == last_region_ && access.width >= last_width_) return;
  if (!access.region->allocated && !access.region->dynamic) return;
  std::uint32_t& bytes = narrowest_.try_emplace(access.region->label.name, sizeof(double)).first->second;
  last_width_ = bytes = std::min<std::uint32_t>(bytes, access.width);
  last_region_ = access.region;
}

std::optional<ElementType> ArrayTypes::type_of(const sim::Region& region) const {
  const std::map<std::string, ElementType>& declared = region.allocated ? allocations_ : variables_;
  const auto type = declared.find(region.label.name);
  if (type == declared.end()) return std::nullopt;
  // Pitched and dynamic shared memory is often declared as bytes, and then used as something else.
  const auto seen = narrowest_.find(region.label.name);
  const bool is_raw = bytes_of(type->second) == 1 && seen != narrowest_.end() && seen->second > 1;
  return is_raw ? std::nullopt : std::optional(type->second);
}

std::optional<std::uint32_t> ArrayTypes::element_bytes(const sim::Region& region) const {
  if (const std::optional<ElementType> type = type_of(region)) return bytes_of(*type);
  const auto seen = narrowest_.find(region.label.name);
  return seen == narrowest_.end() || !region.allocated ? std::nullopt : std::optional(seen->second);
}

}  // namespace gridmark
