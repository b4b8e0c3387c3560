// What can be told from a source file's text without compiling it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

/// The text without its comments, white space and byte order mark.
std::string bare_code(std::string_view text);

/// In Shift-JIS, Big5 and GBK the last byte of a character can be that of a backslash. At the end of a // comment, nvcc
/// would take it for one and swallow the next line, so that byte is replaced.
std::string with_comments_ended(std::string text);

/// A warning for each // comment that ends in a real backslash, and so swallows a line of code.
std::vector<Finding> swallowed_lines(const Source& source);

}  // namespace gridmark
