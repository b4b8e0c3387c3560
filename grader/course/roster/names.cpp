#include "course/roster/names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <optional>

#include "support/text.h"

namespace gridmark {
namespace {

std::optional<std::string> mapped(const std::string& text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  if (size < 0) return std::nullopt;
  return std::string(reinterpret_cast<const char*>(result), size);
}

bool is_ascii(unsigned char byte) { return byte < 0x80; }

}  // namespace

std::string composed(const std::string& text) {
  if (std::ranges::all_of(text, is_ascii)) return text;
  std::string valid;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t bytes = character_bytes(rest);
    valid +=
        bytes > 0 ? std::string(rest.substr(0, bytes)) : fmt::format("%{:02X}", static_cast<unsigned char>(rest[0]));
    rest.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return mapped(valid, 0).value_or(valid);
}

std::string case_folded(const std::string& text) {
  return mapped(composed(text), UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_LUMP | UTF8PROC_IGNORE).value_or("");
}

std::vector<std::string> plain_words(const std::string& text) {
  std::string plain =
      mapped(composed(text), UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_COMPAT | UTF8PROC_LUMP | UTF8PROC_IGNORE)
          .value_or("");
  std::ranges::replace_if(
      plain, [](unsigned char byte) { return is_ascii(byte) && std::isalnum(byte) == 0; }, ' ');
  std::vector<std::string> words = split(plain, ' ');
  std::erase(words, "");
  return words;
}

std::string plain_letters(const std::string& text) {
  const std::vector<std::string> words = plain_words(text);
  return std::accumulate(words.begin(), words.end(), std::string());
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

}  // namespace gridmark
