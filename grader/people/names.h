#pragma once

#include <string>
#include <vector>

namespace gridmark {

bool is_utf8(const std::string& text);
/// With accents composed, as macOS does not. Bytes that are not UTF-8 become '?'.
std::string composed(const std::string& text);
/// The words of a name or a heading, without case, accents or punctuation.
std::vector<std::string> plain_words(const std::string& text);
/// Those words run together: "SIS User ID" and "sis_user_id" give the same.
std::string plain_letters(const std::string& text);
std::string trimmed(const std::string& text);

}  // namespace gridmark
