// The parts of the parser that module.cpp calls. They are in declaration.cpp and body_parser.cpp.
#pragma once

#include <optional>
#include <set>

#include "cuda/ptx/lexer.h"

namespace gridmark::ptx {

/// The state space that a directive such as `.shared` names.
std::optional<Space> space_directive(std::string_view token);

/// Reads `.space .align N .type name[N] = {...}`, up to the closing `;`, `,` or `)`.
Variable parse_variable(Lexer& in);

/// Reads `{ ... }` into `function`, whose parameters are already there. `user_files` are the `.file` numbers that stand
/// for the user's file.
void parse_body(Lexer& in, Function& function, const std::set<std::uint64_t>& user_files);

}  // namespace gridmark::ptx
