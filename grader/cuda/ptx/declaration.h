#pragma once

#include <optional>

#include "cuda/ptx/lexer.h"

namespace gridmark::ptx {

/// The state space that a directive such as `.shared` names.
std::optional<Space> space_directive(std::string_view token);

/// Reads `.space .align N .type name[N] = {...}`, up to the closing `;`, `,` or `)`.
Variable parse_variable(Lexer& in);

}  // namespace gridmark::ptx
