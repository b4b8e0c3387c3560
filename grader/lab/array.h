// `repro` exports this header too; see element_type.h.
#pragma once

#include <algorithm>
#include <vector>

#include "lab/element_type.h"

namespace gridmark {

/// Holds the value of any element exactly.
using Number = long double;

/// Output and scratch arrays arrive filled with this byte. It makes a NaN of every floating-point type, and -1 or the
/// largest value of an integer one.
constexpr std::byte kPoisonByte{0xff};

/// The elements of one array, as they lie in memory.
struct Array {
  Array() = default;
  /// The elements are zero.
  Array(ElementType type, std::size_t count) : type(type), bytes(count * bytes_of(type)) {}

  static Array of(ElementType type, const double* values, std::size_t count) {
    Array array(type, count);
    array.change([&](auto* elements) {
      std::transform(values, values + count, elements, element_from<std::remove_pointer_t<decltype(elements)>>);
    });
    return array;
  }
  static Array of(ElementType type, const std::vector<double>& values) {
    return of(type, values.data(), values.size());
  }

  ElementType type = ElementType::float64;
  std::vector<std::byte> bytes;

  /// These call `use` with a pointer to the elements, in their own type.
  template <class Use>
  void change(Use use) {
    with_type(type, [&](auto zero) { use(reinterpret_cast<decltype(zero)*>(bytes.data())); });
  }
  template <class Use>
  std::invoke_result_t<Use, const double*> visit(Use use) const {
    return with_type(type, [&](auto zero) { return use(reinterpret_cast<const decltype(zero)*>(bytes.data())); });
  }

  std::size_t size() const { return bytes.size() / bytes_of(type); }
  Number operator[](std::size_t index) const {
    return visit([&](const auto* elements) -> Number { return elements[index]; });
  }
  std::vector<double> doubles() const {
    return visit([&](const auto* elements) { return std::vector<double>(elements, elements + size()); });
  }
  bool is_poison(std::size_t index) const {
    const std::byte* element = &bytes[index * bytes_of(type)];
    return std::all_of(element, element + bytes_of(type), [](std::byte b) { return b == kPoisonByte; });
  }
  /// The largest absolute value.
  double magnitude() const {
    return visit([count = size()](const auto* elements) {
      double largest = 0;
      for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, std::fabs(static_cast<double>(elements[i])));
      return largest;
    });
  }

  void truncate(std::size_t count) { bytes.resize(count * bytes_of(type)); }
  /// NaNs go last.
  void sort() {
    change([count = size()](auto* elements) {
      const auto is_number = [](auto value) { return !std::isnan(static_cast<double>(value)); };
      std::sort(elements, std::partition(elements, elements + count, is_number));
    });
  }
};

/// The contents of a function's arrays, by argument.
using Arrays = std::vector<Array>;

inline double rounded_to(ElementType type, double value) {
  return with_type(type, [&](auto zero) { return static_cast<double>(element_from<decltype(zero)>(value)); });
}

}  // namespace gridmark
