#include "cuda/sim/isa/families.h"

namespace gridmark::sim {
namespace {

/// `mov` with a vector on one side packs or unpacks, lowest part first.
void move_vector(Decoder& d, Type type) {
  const bool packs = d.operand(1).kind == Kind::list;
  const std::vector<ptx::Operand> items = d.elements(packs ? 1 : 0);
  d.require((items.size() == 2 || items.size() == 4) && ptx::bytes_of(type) >= items.size());
  const unsigned bits = ptx::bits_of(type) / items.size();
  std::vector<Value> parts;
  parts.reserve(items.size());
  for (const ptx::Operand& item : items) parts.push_back(packs ? d.source(item, Type::b32) : d.target(item, Type::b32));
  const Value whole = packs ? d.target(0, type) : d.source(1, type);
  if (bits == 32 && packs) {
    return d.emit_lanewise<u64, u32, u32>([](u32 low, u32 high) { return u64{high} << 32 | low; }, whole, parts[0],
                                          parts[1]);
  }
  if (bits == 32) {
    d.emit_copy(parts[0], whole);
    return d.emit_lanewise<u32, u64>([](u64 both) { return both >> 32; }, parts[1], whole);
  }
  d.emit_action([=](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) {
      u64 packed = packs ? 0 : warp.get(whole, lane);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (packs) {
          packed |= (warp.get(parts[i], lane) & low_bits(bits)) << (i * bits);
        } else {
          warp.set(parts[i], lane, packed >> (i * bits) & low_bits(bits));
        }
      }
      if (packs) warp.set(whole, lane, packed);
    }
  });
}

void move(Decoder& d) {
  const Type type = d.take_type();
  if (d.operand(0).kind == Kind::list || d.operand(1).kind == Kind::list) return move_vector(d, type);
  d.assign(d.operand(0), type, d.source(1, type));
}

/// Only shared addresses differ from their generic form.
void convert_address(Decoder& d) {
  const bool to_space = d.take("to");
  const u64 window = take_reach(d) == Reach::shared ? kSharedWindow : 0;
  d.require(d.take("u64"));
  const Value from = d.source(1, Type::u64);
  const u64 shift = to_space ? 0 - window : window;
  if (shift == 0) return d.assign(d.operand(0), Type::u64, from);
  if (const auto bits = d.builder.bits_of(from)) {
    return d.assign(d.operand(0), Type::u64, d.builder.constant(*bits + shift, Width::double_word));
  }
  d.emit_lanewise<u64, u64, u64>(std::plus<u64>(), d.target(0, Type::u64), from,
                                 d.builder.constant(shift, Width::double_word));
}

void is_in_space(Decoder& d) {
  const int choice = d.take_one_of({"global", "const", "shared", "local"});
  d.require(choice >= 0);
  using enum ptx::Space;
  const ptx::Space wanted = std::array{global, constant, shared, local}[choice];
  const Value address = d.source(1, Type::u64);
  d.emit_action([=, to = d.target(0, Type::pred)](Warp& warp, Mask active) {
    for (const unsigned lane : lanes_of(active)) {
      const Region* region = warp.launch->find(warp.get(address, lane));
      const ptx::Space space = region == nullptr ? ptx::Space::global : region->space;
      warp.set(to, lane, space == wanted ? 1 : 0);
    }
  });
}

}  // namespace

const DecodeTable kMoveOpcodes{{"mov", move}, {"cvta", convert_address}, {"isspacep", is_in_space}};

}  // namespace gridmark::sim
