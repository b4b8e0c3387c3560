#pragma once

#include "cuda/syntax/node.h"

namespace gridmark::syntax {

/// Fills `root` with a block of the macros, declarations and functions in `text`, those of namespaces included. Any
/// text is accepted. One that is too long gives an empty block. Neither `text` nor `root` may move afterwards.
void parse(std::string_view text, Node& root);

}  // namespace gridmark::syntax
