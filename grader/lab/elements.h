// The elements of a lab's arrays: their types, their bytes, and how they are compared with the expected values.
// `repro` exports this header with its driver, so it must stay C++17 and need only the standard library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

namespace gridmark {

enum class ElementType : std::uint8_t { int32, float32, float64 };

constexpr std::array<std::string_view, 3> enum_names(ElementType /*tag*/) { return {"int", "float", "double"}; }

/// Calls `use` with a zero of the C++ type that `type` stands for.
template <class Use>
constexpr auto with_type(ElementType type, Use use) {
  if (type == ElementType::int32) return use(std::int32_t{});
  return type == ElementType::float32 ? use(float{}) : use(double{});
}

constexpr std::size_t bytes_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

inline double rounded_to(ElementType type, double value) {
  return with_type(type, [&](auto zero) { return static_cast<double>(static_cast<decltype(zero)>(value)); });
}

/// Stands in for std::span<const T>, which C++17 lacks.
template <class T>
struct ArrayView {
  ArrayView() = default;
  ArrayView(const T* first, std::size_t count) : data(first), size(count) {}
  template <class Range>
  ArrayView(const Range& range) : data(range.data()), size(range.size()) {}

  const T* data = nullptr;
  std::size_t size = 0;
};

inline std::vector<std::byte> encode(ArrayView<double> values, ElementType type) {
  std::vector<std::byte> bytes(values.size * bytes_of(type));
  with_type(type, [&](auto zero) {
    for (std::size_t i = 0; i < values.size; ++i) {
      const auto value = static_cast<decltype(zero)>(values.data[i]);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
  return bytes;
}

inline double decode(ArrayView<std::byte> bytes, std::size_t index, ElementType type) {
  return with_type(type, [&](auto value) {
    std::memcpy(&value, bytes.data + index * sizeof value, sizeof value);
    return static_cast<double>(value);
  });
}

/// Output and scratch arrays arrive filled with this byte. It makes a NaN of a float or a double, and -1 of an int.
constexpr std::byte kPoisonByte{0xff};

inline bool is_poison(ArrayView<std::byte> bytes, std::size_t index, ElementType type) {
  const std::byte* element = bytes.data + index * bytes_of(type);
  return std::all_of(element, element + bytes_of(type), [](std::byte b) { return b == kPoisonByte; });
}

/// The errors that a rubric allows, as multiples of the oracle's `error_unit`.
struct Tolerance {
  static constexpr double kWidest = 1e15;
  double largest = 32, rms = 4;
};

/// The absolute errors allowed in one array: in any single element, and as the root mean square over all elements.
struct Bounds {
  double largest = 0, rms = 0;
};

/// How one array differs from the expected values.
struct Difference {
  std::uint64_t wrong = 0;        ///< how many elements are NaN, or have more than the largest error allowed
  std::uint64_t first_index = 0;  ///< of the first wrong element, which the next four members describe
  double actual = 0, expected = 0;
  std::optional<double> starting;  ///< set if the array arrived filled
  bool poisoned = false;
  double sum_of_squares = 0;  ///< of the errors of all elements that were compared
  std::uint64_t samples = 0;  ///< how many elements were compared, if not the whole array was

  double rms_error(std::uint64_t elements) const {
    return std::sqrt(sum_of_squares / static_cast<double>(samples != 0 ? samples : elements));
  }
};

/// `starting` may be empty. An element whose error exceeds `largest` is wrong.
inline Difference compare(ArrayView<std::byte> actual, ElementType type, ArrayView<double> expected,
                          ArrayView<double> starting, double largest) {
  Difference difference;
  for (std::size_t i = 0; i < expected.size; ++i) {
    const double value = decode(actual, i, type), error = std::fabs(value - expected.data[i]);
    difference.sum_of_squares += error * error;
    if (error <= largest || ++difference.wrong > 1) continue;  // NaN fails the comparison
    difference.first_index = i;
    difference.actual = value;
    difference.expected = expected.data[i];
    if (starting.size != 0) difference.starting = starting.data[i];
    difference.poisoned = is_poison(actual, i, type);
  }
  return difference;
}

}  // namespace gridmark
