#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridmark {

/// In Unicode's composed form; macOS stores accents apart. A byte that is not UTF-8 becomes an escape such as "%FC".
std::string composed(const std::string& text);
/// In a form that ignores letter case, in any alphabet.
std::string case_folded(const std::string& text);
/// The words of a name or a heading, without case, accents or punctuation.
std::vector<std::string> plain_words(const std::string& text);
/// Those words run together: "SIS User ID" and "sis_user_id" give the same.
std::string plain_letters(const std::string& text);
bool is_digits(std::string_view text);
std::string trimmed(const std::string& text);

}  // namespace gridmark
