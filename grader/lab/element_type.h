// The types of a lab's arrays and scalars. The timing harness's kernels include this header, and `repro` exports it
// with its driver, so it must stay C++17 and need only the standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define GRIDMARK_HOST_DEVICE __host__ __device__ inline
#else
#define GRIDMARK_HOST_DEVICE inline
#endif

namespace gridmark {

/// A floating-point number of 16 bits. It rounds to nearest, and ties go to even.
template <int kFractionBits>
class ShortFloat {
 public:
  ShortFloat() = default;
  GRIDMARK_HOST_DEVICE explicit ShortFloat(double value) {
    int exponent = 0;
    frexp(value, &exponent);
    exponent = value == 0 || exponent < 2 - kBias ? 1 - kBias : exponent - 1;
    // The leading bit of the rounded fraction carries into the exponent's field.
    const double code = rint(ldexp(fabs(value), kFractionBits - exponent)) + (exponent + kBias - 1) * kOne;
    bits_ = code < kInfinity ? static_cast<std::uint16_t>(code) : code >= kInfinity ? kInfinity : kInfinity + 1;
    if (copysign(1.0, value) < 0) bits_ |= kSign;
  }

  GRIDMARK_HOST_DEVICE operator double() const {
    const int code = bits_ & ~kSign, field = code / kOne;
    const double finite =
        ldexp(code % kOne + (field == 0 ? 0.0 : kOne), (field == 0 ? 1 : field) - kBias - kFractionBits);
    const double size = code < kInfinity ? finite : code == kInfinity ? HUGE_VAL : NAN;
    return (bits_ & kSign) != 0 ? -size : size;
  }

 private:
  static constexpr int kSign = 0x8000, kOne = 1 << kFractionBits, kInfinity = kSign - kOne;
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;

  std::uint16_t bits_;
};

/// The one table of element types: each one's enumerator, and the C++ type that holds it here. type_names.cpp has the
/// names that a lab may call them by.
#define GRIDMARK_ELEMENT_TYPES(ROW) \
  ROW(int8, std::int8_t)            \
  ROW(uint8, std::uint8_t)          \
  ROW(int16, std::int16_t)          \
  ROW(uint16, std::uint16_t)        \
  ROW(int32, std::int32_t)          \
  ROW(uint32, std::uint32_t)        \
  ROW(int64, std::int64_t)          \
  ROW(uint64, std::uint64_t)        \
  ROW(float16, ShortFloat<10>)      \
  ROW(bfloat16, ShortFloat<7>)      \
  ROW(float32, float)               \
  ROW(float64, double)

#define GRIDMARK_ENUMERATOR(name, Type) name,
enum class ElementType : std::uint8_t { GRIDMARK_ELEMENT_TYPES(GRIDMARK_ENUMERATOR) };
#undef GRIDMARK_ENUMERATOR

/// Calls `use` with a zero of the C++ type that `type` stands for.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Use>
GRIDMARK_HOST_DEVICE auto with_type(ElementType type, Use use) {
#define GRIDMARK_CASE(name, Type) \
  case ElementType::name: return use(Type());
  switch (type) { GRIDMARK_ELEMENT_TYPES(GRIDMARK_CASE) }  // NOLINT(bugprone-branch-clone): their types differ
#undef GRIDMARK_CASE
  __builtin_unreachable();
}

inline std::size_t bytes_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

inline bool is_integer(ElementType type) {
  return with_type(type, [](auto zero) { return std::is_integral_v<decltype(zero)>; });
}

/// An element from a double. A number that an integer type cannot hold wraps around, as it does in a sum of that type.
template <class T>
GRIDMARK_HOST_DEVICE T element_from(double value) {
  if constexpr (std::is_integral_v<T>) {
    const auto size = static_cast<std::uint64_t>(fabs(value) < 0x1p64 ? fabs(value) : 0);
    return static_cast<T>(value < 0 ? 0 - size : size);
  } else {
    return static_cast<T>(value);
  }
}

/// How far apart two elements are. It is 0 only if they are equal, even for integers that a double cannot tell apart.
template <class T, class U>
GRIDMARK_HOST_DEVICE double distance_between(T a, U b) {
  if constexpr (std::is_integral_v<T> && std::is_same_v<T, U>) {
    return static_cast<double>(static_cast<std::uint64_t>(a < b ? b : a) - static_cast<std::uint64_t>(a < b ? a : b));
  } else {
    return fabs(static_cast<double>(a) - static_cast<double>(b));
  }
}

/// An error that a lab grants each element of a result, besides what the rubric allows for rounding.
struct Slack {
  double absolute = 0, relative = 0;

  /// The part of an element's error that is not granted. It is NaN if the element is.
  template <class T, class U>
  GRIDMARK_HOST_DEVICE double excess(T actual, U expected) const {
    const double beyond =
        distance_between(actual, expected) - absolute - relative * fabs(static_cast<double>(expected));
    return beyond < 0 ? 0 : beyond;
  }
};

}  // namespace gridmark
