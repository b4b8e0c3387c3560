#include "lab/data_file.h"

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "lab/type_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uintmax_t kLargestDataFile = 1 << 30;

std::string data_of(const fs::path& file) {
  if (fs::file_size(file) > kLargestDataFile)
    throw SetupError(file.string() + " is over the limit of 1 GB for a data file");
  return read_file(file);
}

/// False if the word is not a number of this type.
template <class T>
bool parse_element(std::string_view word, T& element) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto parses_as = [&](auto& value) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size();
  };
  if constexpr (std::is_integral_v<T>) {
    if (parses_as(element)) return true;
  }
  double value = 0;
  if (!parses_as(value)) return false;
  element = element_from<T>(value);
  // Programs often save whole numbers as 3.0 or 3e+00.
  return std::is_integral_v<T> ? static_cast<double>(element) == value && std::fabs(value) <= 0x1p53
                               : std::isfinite(static_cast<double>(element));
}

}  // namespace

Array read_numbers(const fs::path& file, ElementType type) {
  constexpr std::string_view kSeparators = " \t\r\n,;";
  const std::string text = without_byte_order_mark(data_of(file));
  Array array(type, text.size() / 2 + 1);
  std::size_t count = 0;
  array.change([&](auto* elements) {
    for (std::size_t at = text.find_first_not_of(kSeparators); at != std::string::npos;) {
      const std::size_t end = text.find_first_of(kSeparators, at);
      const std::string_view word = std::string_view(text).substr(at, end - at);
      if (!parse_element(word, elements[count++])) {
        throw SetupError(fmt::format("{}:{}: `{:.40}` is not a number that fits in the array's type, {}", file.string(),
                                     std::count(text.data(), word.data(), '\n') + 1, printable(std::string(word)),
                                     enumerator_of(type)));
      }
      at = text.find_first_not_of(kSeparators, end);
    }
  });
  if (count == 0) throw SetupError(file.string() + " holds no number");
  array.truncate(count);
  array.bytes.shrink_to_fit();
  return array;
}

Array read_elements(const fs::path& file, ElementType type) {
  const std::string data = data_of(file);
  if (data.empty() || data.size() % bytes_of(type) != 0) {
    throw SetupError(fmt::format("{} has {} bytes, which is no whole number of elements of {} bytes", file.string(),
                                 data.size(), bytes_of(type)));
  }
  Array array(type, data.size() / bytes_of(type));
  std::memcpy(array.bytes.data(), data.data(), data.size());
  return array;
}

}  // namespace gridmark
