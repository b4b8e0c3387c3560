#pragma once

#include <map>
#include <optional>

#include "cuda/sim/decode/variable_layout.h"
#include "cuda/sim/image.h"

namespace gridmark::sim {

constexpr Width width_of(ptx::Type type) {
  if (type == ptx::Type::pred) return Width::bit;
  return ptx::bytes_of(type) >= 8 ? Width::double_word : Width::word;
}

/// Hands out a Program's register slots and regions.
class ProgramBuilder {
 public:
  ProgramBuilder(const Image& image, const ptx::Function& kernel);

  const Image& image;
  const VariableLayout layout;
  Program program;
  std::optional<bool> has_compare_and_swap;  ///< anywhere in the module; worked out when it is first needed

  Value new_value(Width width);
  /// Constants, special registers and kernel parameters are "fixed" values: no instruction writes them.
  Value constant(u64 bits, Width width);
  Value special(Special which);
  Value parameter(u32 offset, ptx::Type type);
  bool is_fixed(Value value) const { return fixed_.contains(value.slot); }
  /// The bits of a constant, or nothing for any other value.
  std::optional<u64> bits_of(Value value) const { return is_fixed(value) ? fixed_.at(value.slot) : std::nullopt; }

  /// A temporary value. It lasts until `release_scratch`, which is called for each PTX instruction.
  Value scratch(Width width);
  void release_scratch() { scratch_used_ = {}; }

  /// The next three return generic addresses. All `extern __shared__` arrays have the same address.
  Address shared_address(const ptx::Variable& variable);
  /// The shared memory that the driver reserves in every block, for cooperative groups that span warps.
  Address reserved_shared();
  Address new_local(ArrayLabel label, u64 bytes, Placement placement = {});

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
