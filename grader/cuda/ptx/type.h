#pragma once

#include <array>
#include <cstdint>

#include "support/enum_names.h"

namespace gridmark::ptx {

enum class Type : std::uint8_t {
  pred,
  b8,
  b16,
  b32,
  b64,
  b128,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  bf16,
  f16x2,
  bf16x2,
  f32,
  f64,
};

constexpr auto enum_names(Type /*tag*/) {
  return std::to_array<std::string_view>({"pred", "b8",  "b16", "b32", "b64", "b128", "u8",    "u16",    "u32", "u64",
                                          "s8",   "s16", "s32", "s64", "f16", "bf16", "f16x2", "bf16x2", "f32", "f64"});
}

constexpr unsigned bytes_of(Type type) {
  constexpr std::array<unsigned, 20> kBytes{1, 1, 2, 4, 8, 16, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 4, 4, 8};
  return kBytes[static_cast<std::size_t>(type)];
}

constexpr unsigned bits_of(Type type) { return 8 * bytes_of(type); }
constexpr bool is_signed(Type t) { return t == Type::s8 || t == Type::s16 || t == Type::s32 || t == Type::s64; }
constexpr bool is_packed(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }
constexpr bool is_half(Type type) { return type == Type::f16 || type == Type::bf16 || is_packed(type); }
constexpr bool is_float(Type type) { return is_half(type) || type == Type::f32 || type == Type::f64; }

}  // namespace gridmark::ptx
