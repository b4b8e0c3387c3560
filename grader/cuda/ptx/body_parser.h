#pragma once

#include <set>

#include "cuda/ptx/lexer.h"

namespace gridmark::ptx {

/// Reads `{ ... }` into `function`, whose parameters are already there. `student_files` are the `.file` numbers that
/// stand for the student's source.
void parse_body(Lexer& in, Function& function, const std::set<std::uint64_t>& student_files);

}  // namespace gridmark::ptx
