#pragma once

#include <map>

#include "cuda/sim/image.h"

namespace gridmark::sim {

constexpr Width width_of(ptx::Type type) {
  if (type == ptx::Type::pred) return Width::bit;
  return ptx::bytes_of(type) >= 8 ? Width::double_word : Width::word;
}

/// Hands out a Program's register slots and regions.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Image& image);

  const Image& image;
  Program program;

  Value new_value(Width width);
  /// These three are fixed: no instruction writes them.
  Value constant(u64 bits, Width width);
  Value special(Special which);
  Value parameter(u32 offset, ptx::Type type);
  bool is_fixed(Value value) const { return fixed_.contains(value.slot); }
  /// Nothing unless it is a constant.
  std::optional<u64> bits_of(Value value) const { return is_fixed(value) ? fixed_.at(value.slot) : std::nullopt; }

  /// A value that lasts until `release_scratch`, which comes after each PTX instruction.
  Value scratch(Width width);
  void release_scratch() { scratch_used_ = {}; }

  /// These return generic addresses. All `extern __shared__` arrays are one and the same.
  Address shared_address(const ptx::Variable& variable);
  /// What the driver sets aside in every block, for cooperative groups that span warps.
  Address reserved_shared();
  Address new_local(ArrayLabel label, u64 bytes);

 private:
  std::map<std::pair<u64, Width>, Value> constants_;
  std::map<std::pair<SpecialKind, u8>, Value> specials_;
  std::map<std::pair<u32, ptx::Type>, Value> parameters_;
  std::map<u32, std::optional<u64>> fixed_;  ///< by slot
  std::map<const ptx::Variable*, Address> shared_;
  std::array<std::vector<Value>, 3> scratch_;
  std::array<std::size_t, 3> scratch_used_{};
  u32 next_predicate_ = 0;
};

}  // namespace gridmark::sim
