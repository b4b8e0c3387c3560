#include "support/text.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/base64.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "support/sha256.h"

namespace gridmark {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[j - 1]));
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

/// Removes every `open ... close` group, nested ones included.
std::string without_groups(std::string_view text, char open, char close) {
  std::string kept;
  int depth = 0;
  for (const char letter : text) {
    if (letter == open) ++depth;
    if (depth == 0) kept += letter;
    if (letter == close && depth > 0) --depth;
  }
  return kept;
}

struct Character {
  utf8proc_int32_t code = -1;
  std::size_t bytes = 0;
};

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  utf8proc_int32_t code = -1;
  const utf8proc_ssize_t bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? Character{code, static_cast<std::size_t>(bytes)} : Character{};
}

/// Also true for the characters that change the direction of text, and for U+FFFE and U+FFFF, which XML forbids.
bool is_control(utf8proc_int32_t code) {
  if (code == '\n' || code == '\t') return false;
  return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

std::string text_after(std::string_view text, std::string_view label) {
  const std::size_t found = text.find(label);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + label.size());
  return std::string(text.substr(0, text.find('\n')));
}

int number_after(std::string_view text, std::string_view label) {
  return static_cast<int>(std::strtol(text_after(text, label).c_str(), nullptr, 10));
}

std::string replaced(std::string text, std::string_view before, std::string_view after) {
  for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size()) {
    text.replace(at, before.size(), after);
  }
  return text;
}

std::string without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return std::string(text.substr(text.starts_with(kMark) ? kMark.size() : 0));
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string plain_name(std::string symbol) {
  symbol.erase(std::min(symbol.find('@'), symbol.size()));
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> full(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  if (!full) return symbol;
  std::string name = without_groups(without_groups(full.get(), '(', ')'), '<', '>');
  name.erase(0, name.rfind(' ') + 1);
  if (name.starts_with("_GLOBAL__N") || name.starts_with("_INTERNAL_")) name.erase(0, name.find("::"));
  if (name.starts_with("::")) name.erase(0, 2);
  return name;
}

std::size_t character_bytes(std::string_view text) { return first_character(text).bytes; }

bool is_utf8(std::string_view text) {
  while (const std::size_t bytes = character_bytes(text)) text.remove_prefix(bytes);
  return text.empty();
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    const std::size_t taken = std::max<std::size_t>(bytes, 1);
    if (bytes > 0 && !is_control(code)) {
      safe += text.substr(0, taken);
    } else if (code != '\r') {
      safe.append(taken, '?');
    }
    text.remove_prefix(taken);
  }
  return safe;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& choices) {
  if (choices.empty()) return "";
  const auto is_completion = [&](const std::string& choice) { return word.size() >= 3 && choice.starts_with(word); };
  if (std::ranges::count_if(choices, is_completion) == 1)
    return fmt::format("; did you mean `{}`?", *std::ranges::find_if(choices, is_completion));
  const auto& closest = *std::ranges::min_element(choices, {}, [&](const auto& c) { return edit_distance(word, c); });
  if (edit_distance(word, closest) <= std::max<std::size_t>(1, (closest.size() + 1) / 3)) {
    return fmt::format("; did you mean `{}`?", closest);
  }
  return fmt::format("; the choices are {}", fmt::join(choices, ", "));
}

std::string to_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return text;
}

std::string from_base64(std::string_view text) {
  base64_decode_ctx state{};
  base64_decode_init(&state);
  std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = bytes.size();
  if (base64_decode_update(&state, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), text.data()) ==
      0) {
    throw std::invalid_argument("this is not base 64");
  }
  bytes.resize(size);
  return bytes;
}

std::string digest(const std::vector<std::string_view>& parts) {
  Sha256 whole;
  for (const std::string_view part : parts) {
    const std::uint64_t size = part.size();
    whole.add({reinterpret_cast<const char*>(&size), sizeof size});
    whole.add(part);
  }
  return whole.finish();
}

}  // namespace gridmark
