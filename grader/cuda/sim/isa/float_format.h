#pragma once

#include <functional>

#include "cuda/ptx/type.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

/// In the order of the modifiers rn, rz, rm, rp.
enum class Rounding : u8 { nearest, zero, down, up };

/// One of PTX's floating-point formats. Every value of each is exactly a double.
struct FloatFormat {
  unsigned bits, fraction_bits;

  /// For a packed type, the format of one half.
  static FloatFormat of(ptx::Type type);

  u64 sign_bit() const { return u64{1} << (bits - 1); }
  double value(u64 encoded) const;
  /// Rounds once. A NaN becomes the one that a GPU makes, except in double precision, where it is kept.
  u64 encode(long double exact, Rounding rounding) const;
  /// Like `encode`, but gives zero for a result that is below the smallest normal when it is rounded to full precision,
  /// even if rounding it as a denormal would give a normal.
  u64 encode_flushing(long double exact, Rounding rounding) const;
  /// Zero, with the same sign, in place of a denormal.
  u64 flushed(u64 encoded) const;
};

constexpr FloatFormat kHalf{16, 10}, kBrainHalf{16, 7}, kSingle{32, 23}, kDouble{64, 52};

/// The result of `operation` in a rounding mode. The call is opaque to the optimiser, which assumes round-to-nearest.
double rounded(Rounding rounding, const std::function<double()>& operation);

/// The result of `operation` rounded to odd: its last bit is set if it is inexact. Rounding that again, to any
/// narrower format, gives what rounding the exact result would.
double rounded_to_odd(Rounding final_rounding, const std::function<double()>& operation);

}  // namespace gridmark::sim
