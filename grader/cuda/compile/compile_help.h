#pragma once

#include <string_view>

namespace gridmark {

/// How to go about one of nvcc's error messages.
const char* compile_help(std::string_view message);

}  // namespace gridmark
