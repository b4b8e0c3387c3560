#include "cuda/sim/decode/program_builder.h"

#include "cuda/sim/address_map.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

constexpr u32 kWordSlotBytes = kLanes * sizeof(u32);
constexpr u32 kMostRegisterBytes = 32 << 20;
constexpr u64 kLargestSharedArray = 1 << 20;
constexpr u64 kLargestLocalArray = 2 << 20;

}  // namespace

ProgramBuilder::ProgramBuilder(const Image& image, const ptx::Function& kernel)
    : image(image), layout(image.is_optimised() ? VariableLayout(kernel, image.module()) : VariableLayout()) {
  constant(1, Width::bit);
  for (const ptx::Variable* variable : image.globals()) program.variables.push_back(layout.of(*variable));
}

Value ProgramBuilder::new_value(Width width) {
  if (program.register_bytes > kMostRegisterBytes) throw Unsupported("a kernel with this many registers");
  const u32 slot = program.register_bytes;
  if (width != Width::bit) {
    program.register_bytes += width == Width::word ? kWordSlotBytes : 2 * kWordSlotBytes;
    program.widths[slot] = width;
    return {slot, width};
  }
  if (next_predicate_ % kWordSlotBytes == 0) next_predicate_ = new_value(Width::word).slot;
  program.widths[next_predicate_] = width;
  next_predicate_ += sizeof(Mask);
  return {static_cast<u32>(next_predicate_ - sizeof(Mask)), width};
}

Value ProgramBuilder::constant(u64 bits, Width width) {
  if (width == Width::bit) bits = bits != 0 ? 1 : 0;
  if (width == Width::word) bits &= low_bits(32);
  const auto [entry, fresh] = constants_.try_emplace({bits, width});
  if (fresh) program.constants.emplace_back(entry->second = new_value(width), bits);
  fixed_[entry->second.slot] = bits;
  return entry->second;
}

Value ProgramBuilder::special(Special which) {
  const auto [entry, fresh] = specials_.try_emplace({which.kind, which.part});
  if (fresh) program.specials.emplace_back(entry->second = new_value(Width::word), which);
  fixed_[entry->second.slot] = std::nullopt;
  return entry->second;
}

Value ProgramBuilder::parameter(u32 offset, ptx::Type type) {
  const auto [entry, fresh] = parameters_.try_emplace({offset, type});
  if (fresh) program.parameters.push_back({entry->second = new_value(width_of(type)), offset, type});
  fixed_[entry->second.slot] = std::nullopt;
  return entry->second;
}

Value ProgramBuilder::scratch(Width width) {
  std::vector<Value>& pool = scratch_[static_cast<std::size_t>(width)];
  std::size_t& used = scratch_used_[static_cast<std::size_t>(width)];
  if (used == pool.size()) pool.push_back(new_value(width));
  return pool[used++];
}

Address ProgramBuilder::shared_address(const ptx::Variable& variable) {
  const bool dynamic = variable.bytes == 0;
  if (const auto known = shared_.find(dynamic ? nullptr : &variable); known != shared_.end()) return known->second;
  if (program.shared.size() == kMostSharedRegions) throw Unsupported("a kernel with more than 254 shared arrays");
  if (variable.bytes > kLargestSharedArray) throw Unsupported("a shared array of more than 1 MB");
  const Placement placement = layout.of(variable);
  program.shared.push_back({image.label_of(variable), static_cast<u32>(variable.bytes), placement, dynamic});
  return shared_[dynamic ? nullptr : &variable] = shared_base(program.shared.size() - 1) + placement.skew();
}

Address ProgramBuilder::reserved_shared() {
  static const ptx::Variable reserved{.name = "group scratch", .space = ptx::Space::shared, .bytes = 288};
  const Address address = shared_address(reserved);
  program.shared[shared_index(address - kSharedWindow)].reserved = true;
  return address;
}

Address ProgramBuilder::new_local(ArrayLabel label, u64 bytes, Placement placement) {
  if (program.local.size() == kMostLocalRegions) throw Unsupported("a kernel with this many local arrays");
  if (bytes > kLargestLocalArray) throw Unsupported("a local array of more than 2 MB");
  program.local.push_back({std::move(label), static_cast<u32>(bytes), placement});
  return local_base(program.local.size() - 1);
}

}  // namespace gridmark::sim
