#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridmark {

/// A line of a student's source or output is cut here when it is quoted.
inline constexpr std::size_t kLongestQuotedLine = 160;

std::vector<std::string> split(std::string_view text, char separator);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The rest of the line after the first `label`. Empty if there is no such label.
std::string text_after(std::string_view text, std::string_view label);
/// The number that starts there, or 0.
int number_after(std::string_view text, std::string_view label);

/// Changes ASCII letters only.
std::string lower_case(std::string text);

/// "1 thread", "2 threads".
std::string counted(std::uint64_t count, std::string_view noun);

/// The C++ name behind a mangled one, without result type or parameters. Other names come back as they are.
std::string plain_name(const std::string& symbol);

/// How many bytes the first character has. 0 if the text does not start with one in UTF-8.
std::size_t character_bytes(std::string_view text);
bool is_utf8(std::string_view text);

/// `text` as UTF-8 that cannot steer a terminal and is legal in XML. Each byte of a control character other than
/// newline and tab, and each byte that is not UTF-8, becomes '?'.
std::string printable(std::string_view text);

/// "; did you mean `x`?" if one of `choices` is close to `word`, or else a list of them all.
std::string suggestion(std::string_view word, const std::vector<std::string>& choices);

std::string to_base64(std::string_view bytes);
/// Throws std::invalid_argument.
std::string from_base64(std::string_view text);

/// A 128-bit digest of the parts and their boundaries, in hexadecimal.
std::string digest(const std::vector<std::string_view>& parts);

}  // namespace gridmark
