#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridmark {

/// To give an enum's values names, declare `enum_names(E)` beside the enum, returning the names in the enum's order.
template <class E>
concept NamedEnum = requires(E value) {
  enum_names(value);
};

template <NamedEnum E>
std::string_view name_of(E value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
std::optional<E> parse_enum(std::string_view name) {
  const auto names = enum_names(E{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

template <NamedEnum E>
std::vector<std::string> all_names() {
  const auto names = enum_names(E{});
  return {names.begin(), names.end()};
}

template <class E>
constexpr bool is_one_of(E value, std::initializer_list<E> choices) {
  return std::ranges::count(choices, value) > 0;
}

/// A value's place in an explicit order. Code ranks an enum's values by this, never by the order of their declaration.
template <class E, std::size_t N>
constexpr std::ptrdiff_t rank_in(const std::array<E, N>& order, E value) {
  return std::ranges::find(order, value) - order.begin();
}

}  // namespace gridmark
