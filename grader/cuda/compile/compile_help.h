#pragma once

#include <string_view>

namespace gridmark {

/// Advice on how to fix the error that one of nvcc's messages reports.
const char* compile_help(std::string_view message);

}  // namespace gridmark
