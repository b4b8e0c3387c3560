#pragma once

#include <string>
#include <string_view>

namespace gridmark {

/// With `after` in place of every `before`, which must not be empty.
inline std::string replaced(std::string text, std::string_view before, std::string_view after) {
  for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size()) {
    text.replace(at, before.size(), after);
  }
  return text;
}

inline std::string without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return std::string(text.substr(text.starts_with(kMark) ? kMark.size() : 0));
}

}  // namespace gridmark
