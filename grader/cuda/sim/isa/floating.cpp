// Plain single and double arithmetic runs on vector units. Every other rounding mode, modifier and format takes a
// slower, exact path: the result is computed in double, rounded to odd, and then rounded to the format.
#include <algorithm>
#include <cmath>

#include "cuda/sim/isa/families.h"
#include "cuda/sim/isa/float_format.h"

namespace gridmark::sim {
namespace {

using Reals = std::array<double, 3>;
using RealFunction = double (*)(const Reals&);

constexpr u64 kDoubleNan = 0xfff8000000000000;
constexpr u64 kQuietBit = u64{1} << 51;

/// Processors differ in the NaN that they make; a GPU always makes this one.
float as_on_gpu(float result) { return from_bits<float>(result != result ? 0x7fffffff : to_bits(result)); }
double as_on_gpu(double result) { return result; }

/// In double precision a GPU returns a NaN operand. It prefers the second operand, then the third, then the first.
u64 propagated_nan(const Reals& reals) {
  for (const int i : {1, 2, 0}) {
    if (std::isnan(reals[i])) return to_bits(reals[i]) | kQuietBit;
  }
  return kDoubleNan;
}

struct Modifiers {
  explicit Modifiers(Decoder& d)
      : type(d.take_type()),
        format(FloatFormat::of(type)),
        rounding(static_cast<Rounding>(std::max(0, d.take_one_of({"rn", "rz", "rm", "rp"})))),
        flushes(d.take("ftz")),
        saturates(d.take("sat")),
        rectifies(d.take("relu")) {}

  bool plain() const { return rounding == Rounding::nearest && !flushes && !saturates && !ptx::is_half(type); }

  u64 evaluate(RealFunction function, const Operands& operands, unsigned shift) const {
    Reals reals{};
    for (std::size_t i = 0; i < reals.size(); ++i) {
      const u64 encoded = operands[i] >> shift & low_bits(format.bits);
      reals[i] = format.value(flushes ? format.flushed(encoded) : encoded);
    }
    const auto operation = [&] { return function(reals); };
    double result =
        type == Type::f64 || approximate ? rounded(rounding, operation) : rounded_to_odd(rounding, operation);
    if (saturates) result = result > 0 ? std::min(result, 1.0) : 0;
    if (rectifies && result <= 0) result = 0;
    if (type == Type::f64 && std::isnan(result)) return propagated_nan(reals);
    return flushes ? format.encode_flushing(result, rounding) : format.encode(result, rounding);
  }

  Type type;
  FloatFormat format;
  Rounding rounding;
  bool flushes, saturates, rectifies;
  bool approximate = false;
};

void compute_exactly(Decoder& d, const Modifiers& modifiers, RealFunction function) {
  const Type type = modifiers.type;
  const ScalarFunction scalar = [=](const Operands& v) {
    const u64 low = modifiers.evaluate(function, v, 0);
    return ptx::is_packed(type) ? low | modifiers.evaluate(function, v, 16) << 16 : low;
  };
  switch (d.operand_count()) {
    case 2: return d.compute_scalar(type, {type}, scalar);
    case 3: return d.compute_scalar(type, {type, type}, scalar);
    default: return d.compute_scalar(type, {type, type, type}, scalar);
  }
}

template <class F>
struct AsOnGpu {
  template <class... T>
  auto operator()(T... operands) const {
    return as_on_gpu(F{}(operands...));
  }
};

template <class F>
void binary(Decoder& d) {
  const Modifiers modifiers(d);
  if (!modifiers.plain()) return compute_exactly(d, modifiers, [](const Reals& r) { return F{}(r[0], r[1]); });
  if (modifiers.type == Type::f32) return d.compute<float, float, float>(AsOnGpu<F>());
  d.compute<double, double, double>(AsOnGpu<F>());
}

struct FusedMultiplyAdd {
  template <class T>
  T operator()(T a, T b, T c) const {
    return std::fma(a, b, c);
  }
};

void fused_multiply_add(Decoder& d) {
  const Modifiers modifiers(d);
  if (!modifiers.plain())
    return compute_exactly(d, modifiers, [](const Reals& r) { return std::fma(r[0], r[1], r[2]); });
  if (modifiers.type == Type::f32) return d.compute<float, float, float, float>(AsOnGpu<FusedMultiplyAdd>());
  d.compute<double, double, double, double>(AsOnGpu<FusedMultiplyAdd>());
}

void divide(Decoder& d) {
  d.take("full");
  if (!d.take("approx")) return binary<std::divides<>>(d);
  // div.approx multiplies by a reciprocal, which is zero for the very largest divisors.
  compute_exactly(d, Modifiers(d),
                  [](const Reals& r) { return std::fabs(r[1]) > 0x1p126 ? r[0] * (0 / r[1]) : r[0] / r[1]; });
}

/// Hardware approximates these; the simulator rounds them correctly, which is within every documented error.
template <double (*Function)(double)>
void function_of_one(Decoder& d) {
  Modifiers modifiers(d);
  modifiers.approximate = d.take("approx");
  // In this form only the upper 32 bits of the operand and of the result count.
  if (modifiers.approximate && modifiers.flushes && modifiers.type == Type::f64) {
    return d.compute_scalar(Type::f64, {Type::f64}, [](const Operands& v) {
      const double result = Function(from_bits<double>(kDouble.flushed(v[0]) & ~low_bits(32)));
      return (std::isnan(result) ? low_bits(63) : kDouble.flushed(to_bits(result))) & ~low_bits(32);
    });
  }
  compute_exactly(d, modifiers, [](const Reals& r) { return Function(r[0]); });
}

double reciprocal(double x) { return 1 / x; }
double reciprocal_root(double x) { return 1 / std::sqrt(x); }

template <bool kLargest, bool kKeepsNan>
double extreme_of(const Reals& r) {
  if (std::isnan(r[0]) || std::isnan(r[1])) return kKeepsNan ? r[0] + r[1] : std::isnan(r[0]) ? r[1] : r[0];
  if (r[0] == r[1]) return std::signbit(r[0]) == kLargest ? r[1] : r[0];
  return (r[0] > r[1]) == kLargest ? r[0] : r[1];
}

template <bool kLargest>
void extreme(Decoder& d) {
  const bool keeps_nan = d.take("NaN");
  const Modifiers modifiers(d);
  if (!keeps_nan && modifiers.plain() && modifiers.type == Type::f32) {
    return d.compute<float, float, float>([](float a, float b) {
      if (a == b) return from_bits<float>(kLargest ? to_bits(a) & to_bits(b) : to_bits(a) | to_bits(b));  // -0 < +0
      return as_on_gpu(b != b || (kLargest ? a > b : a < b) ? a : b);
    });
  }
  compute_exactly(d, modifiers, keeps_nan ? extreme_of<kLargest, true> : extreme_of<kLargest, false>);
}

void negate(Decoder& d) {
  const Modifiers modifiers(d);
  if (modifiers.plain() && modifiers.type == Type::f32) return d.compute<float, float>(AsOnGpu<std::negate<>>());
  if (modifiers.plain()) {
    return d.compute<double, double>(
        [](double a) { return from_bits<double>(a != a ? to_bits(a) | kQuietBit : to_bits(-a)); });
  }
  compute_exactly(d, modifiers, [](const Reals& r) { return -r[0]; });
}

void absolute(Decoder& d) {
  const Modifiers modifiers(d);
  if (modifiers.plain() && modifiers.type == Type::f32) {
    return d.compute<float, float>([](float a) { return as_on_gpu(std::fabs(a)); });
  }
  compute_exactly(d, modifiers, [](const Reals& r) { return std::fabs(r[0]); });
}

void copy_sign(Decoder& d) {
  const Type type = d.take_type();
  d.compute_scalar(type, {type, type}, [sign = FloatFormat::of(type).sign_bit()](const Operands& v) {
    return (v[0] & sign) | (v[1] & ~sign);
  });
}

void test_property(Decoder& d) {
  const int property = d.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  d.require(property >= 0);
  const Type type = d.take_type();
  d.compute_scalar(Type::pred, {type}, [property, format = FloatFormat::of(type)](const Operands& v) {
    const double x = format.value(v[0]);
    const bool denormal = format.flushed(v[0]) != v[0];
    const std::array holds{
        std::isfinite(x), std::isinf(x), !std::isnan(x), std::isnan(x), std::isfinite(x) && !denormal, denormal};
    return u64{holds[property]};
  });
}

}  // namespace

const DecodeTable kFloatingOpcodes{{"add", binary<std::plus<>>},
                                   {"sub", binary<std::minus<>>},
                                   {"mul", binary<std::multiplies<>>},
                                   {"fma", fused_multiply_add},
                                   {"mad", fused_multiply_add},
                                   {"div", divide},
                                   {"rcp", function_of_one<reciprocal>},
                                   {"sqrt", function_of_one<std::sqrt>},
                                   {"rsqrt", function_of_one<reciprocal_root>},
                                   {"sin", function_of_one<std::sin>},
                                   {"cos", function_of_one<std::cos>},
                                   {"lg2", function_of_one<std::log2>},
                                   {"ex2", function_of_one<std::exp2>},
                                   {"tanh", function_of_one<std::tanh>},
                                   {"min", extreme<false>},
                                   {"max", extreme<true>},
                                   {"neg", negate},
                                   {"abs", absolute},
                                   {"copysign", copy_sign},
                                   {"testp", test_property}};

}  // namespace gridmark::sim
