#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace gridmark::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

constexpr unsigned kLanes = 32;

/// One bit for each lane of a warp.
using Mask = u32;
constexpr Mask kAllLanes = ~Mask{0};

template <class T>
using Lanes = std::array<T, kLanes>;

/// A table rather than a shift, so that loops which test a mask vectorise on every instruction set.
alignas(64) inline constexpr Lanes<Mask> kLaneBit = [] {
  Lanes<Mask> bits{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = Mask{1} << lane;
  return bits;
}();

constexpr bool has_lane(Mask mask, unsigned lane) { return (mask & kLaneBit[lane]) != 0; }
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

/// Iterates over the lanes of a mask: `for (unsigned lane : lanes_of(mask))`.
class LaneRange {
 public:
  explicit constexpr LaneRange(Mask mask) : mask_(mask) {}
  constexpr LaneRange begin() const { return *this; }
  static constexpr LaneRange end() { return LaneRange(0); }
  constexpr unsigned operator*() const { return first_lane(mask_); }
  constexpr void operator++() { mask_ &= mask_ - 1; }
  constexpr bool operator==(const LaneRange&) const = default;

 private:
  Mask mask_;
};
constexpr LaneRange lanes_of(Mask mask) { return LaneRange(mask); }

/// A register's lane is 32 or 64 bits wide. Narrower values are extended to fill it.
template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
constexpr T from_bits(u64 bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<Stored<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
constexpr Stored<T> to_bits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Stored<T>>(value);
  } else {
    return static_cast<Stored<T>>(value);  // NOLINT(bugprone-signed-char-misuse): the sign is meant to extend
  }
}

constexpr u64 low_bits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
constexpr s64 sign_extended(u64 value, unsigned bits) { return static_cast<s64>(value << (64 - bits)) >> (64 - bits); }

template <class T>
T read_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Eight 32-bit words. Compilers turn a plain loop that copies lanes into narrow moves, which stall the wide loads of
/// the next instruction; so registers are written a Chunk at a time.
typedef u32 Chunk __attribute__((vector_size(32), aligned(1)));

/// For each 32-bit word of a register of `T`, the bit of its lane.
template <class T>
alignas(64) inline constexpr auto kWordBit = [] {
  std::array<Mask, sizeof(Lanes<T>) / sizeof(u32)> bits{};
  for (std::size_t word = 0; word < bits.size(); ++word) bits[word] = kLaneBit[word * sizeof(u32) / sizeof(T)];
  return bits;
}();

#if defined(__x86_64__)
template <auto Function, class... Arguments>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] auto with_avx2(Arguments... arguments) {
  return Function(arguments...);
}
#endif

template <auto Function, class Result, class... Arguments>
auto fastest_of(Result (*portable)(Arguments...)) -> Result (*)(Arguments...) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    return &with_avx2<Function, Arguments...>;
  }
#endif
  return portable;
}

/// A pointer to `Function`, or to a copy of it compiled for AVX2 if this processor has that. Both give the same bits.
template <auto Function>
auto fastest() {
  return fastest_of<Function>(Function);
}

}  // namespace gridmark::sim
