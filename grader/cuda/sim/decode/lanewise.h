#pragma once

#include <utility>

#include "cuda/ptx/type.h"
#include "cuda/sim/warp.h"

namespace gridmark::sim {

/// The PTX type that a C++ type stands for. A bool is a predicate.
template <class T>
constexpr ptx::Type type_of() {
  using enum ptx::Type;
  if constexpr (std::is_same_v<T, bool>) return pred;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? f32 : f64;
  constexpr std::array kSigned{ptx::Type::s8, ptx::Type::s16, ptx::Type::s32, ptx::Type::s64};
  constexpr std::array kUnsigned{ptx::Type::u8, ptx::Type::u16, ptx::Type::u32, ptx::Type::u64};
  return (std::is_signed_v<T> ? kSigned : kUnsigned)[std::countr_zero(sizeof(T))];
}

template <class T>
class LaneReader {
 public:
  LaneReader(const Warp& warp, u32 slot) : lanes_(warp.lanes<Stored<T>>(slot)) {}
  T operator[](unsigned lane) const { return from_bits<T>(lanes_[lane]); }

 private:
  const Stored<T>* lanes_;
};

template <>
class LaneReader<bool> {
 public:
  LaneReader(const Warp& warp, u32 slot) : mask_(warp.predicate(slot)) {}
  bool operator[](unsigned lane) const { return has_lane(mask_, lane); }

 private:
  Mask mask_;
};

template <class F, class R, class... Readers>
void apply_to_lanes(Warp& warp, u32 target, Mask active, const Readers... sources) {
  if constexpr (std::is_same_v<R, bool>) {
    Mask result = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) result |= kLaneBit[lane] & (0 - Mask{F{}(sources[lane]...)});
    warp.set_predicate(target, result, active);
  } else {
    Lanes<Stored<R>> result;
    for (unsigned lane = 0; lane < kLanes; ++lane) result[lane] = to_bits(static_cast<R>(F{}(sources[lane]...)));
    warp.set_lanes(target, result, active);
  }
}

/// The handler that computes slot 0 from the next slots with the stateless `F`. It evaluates inactive lanes too, so
/// `F` must be safe on any bits.
template <class F, class R, class... A>
void lanewise(Warp& warp, const Instruction& instruction, Mask active) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    apply_to_lanes<F, R>(warp, instruction.slots[0], active, LaneReader<A>(warp, instruction.slots[I + 1])...);
  }
  (std::index_sequence_for<A...>{});
}

}  // namespace gridmark::sim
