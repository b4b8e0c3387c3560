#include "cuda/sim/isa/float_format.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace gridmark::sim {
namespace {

int exponent_bias(const FloatFormat& format) { return (1 << (format.bits - format.fraction_bits - 2)) - 1; }
u64 infinity(const FloatFormat& format) { return (format.sign_bit() - 1) & ~low_bits(format.fraction_bits); }

}  // namespace

FloatFormat FloatFormat::of(ptx::Type type) {
  switch (type) {
    case ptx::Type::f16:
    case ptx::Type::f16x2: return kHalf;
    case ptx::Type::bf16:
    case ptx::Type::bf16x2: return kBrainHalf;
    case ptx::Type::f64: return kDouble;
    default: return kSingle;
  }
}

double FloatFormat::value(u64 encoded) const {
  if (bits == 64) return from_bits<double>(encoded);
  if (bits == 32) return from_bits<float>(encoded);
  const u64 magnitude = encoded & (sign_bit() - 1), fraction = encoded & low_bits(fraction_bits);
  const u64 sign = (encoded & sign_bit()) << (64 - bits);
  if (magnitude >= infinity(*this))
    return from_bits<double>(sign | infinity(kDouble) | fraction << (52 - fraction_bits));
  const int exponent = static_cast<int>(magnitude >> fraction_bits);
  const u64 significand = exponent == 0 ? fraction : fraction | u64{1} << fraction_bits;
  const int scale = std::max(exponent, 1) - exponent_bias(*this) - static_cast<int>(fraction_bits);
  return from_bits<double>(sign | to_bits(std::ldexp(static_cast<double>(significand), scale)));
}

u64 FloatFormat::encode(long double exact, Rounding rounding) const {
  if (std::isnan(exact)) return bits == 64 ? to_bits(static_cast<double>(exact)) : sign_bit() - 1;
  const bool negative = std::signbit(exact);
  const u64 sign = negative ? sign_bit() : 0;
  if (std::isinf(exact)) return sign | infinity(*this);
  if (exact == 0) return sign;

  const bool away = rounding == (negative ? Rounding::down : Rounding::up);
  const int exponent = std::clamp(std::ilogb(exact), 1 - exponent_bias(*this), exponent_bias(*this) + 1);
  const long double steps = std::ldexp(std::fabs(exact), static_cast<int>(fraction_bits) - exponent);
  const long double whole = rounding == Rounding::nearest ? std::nearbyint(steps)
                            : away                        ? std::ceil(steps)
                                                          : std::floor(steps);
  // A significand that rounds up to the next power of two carries into the exponent by itself.
  const u64 magnitude =
      exponent > exponent_bias(*this)
          ? infinity(*this)
          : (static_cast<u64>(exponent + exponent_bias(*this) - 1) << fraction_bits) + static_cast<u64>(whole);
  if (magnitude < infinity(*this)) return sign | magnitude;
  return sign | (rounding == Rounding::nearest || away ? infinity(*this) : infinity(*this) - 1);
}

u64 FloatFormat::encode_flushing(long double exact, Rounding rounding) const {
  const double smallest_normal = std::ldexp(1.0, 1 - exponent_bias(*this));
  const bool tiny =
      std::fabs(exact) < smallest_normal && std::fabs(value(encode(2 * exact, rounding))) < 2 * smallest_normal;
  return encode(tiny ? std::copysign(0.0L, exact) : exact, rounding);
}

u64 FloatFormat::flushed(u64 encoded) const {
  return (encoded & infinity(*this)) == 0 ? encoded & sign_bit() : encoded;
}

double rounded(Rounding rounding, const std::function<double()>& operation) {
  if (rounding == Rounding::nearest) return operation();
  std::fesetround(rounding == Rounding::zero ? FE_TOWARDZERO : rounding == Rounding::down ? FE_DOWNWARD : FE_UPWARD);
  const double result = operation();
  std::fesetround(FE_TONEAREST);
  return result;
}

double rounded_to_odd(Rounding final_rounding, const std::function<double()>& operation) {
  const double below = rounded(Rounding::down, operation), above = rounded(Rounding::up, operation);
  // An exact zero takes its sign from the rounding mode.
  if (!(below < above)) return final_rounding == Rounding::down ? below : above;
  return (to_bits(below) & 1) != 0 ? below : above;
}

}  // namespace gridmark::sim
