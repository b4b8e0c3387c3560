#pragma once

#include <string>

namespace gridmark {

/// The text of a file that was compiled into the program, by its path under grader/. Throws std::logic_error unless
/// the call of gridmark_embed in grader/CMakeLists.txt lists the file.
std::string embedded_file(const std::string& path);

}  // namespace gridmark
