#pragma once

#include <string_view>

#include "report/template.h"

namespace gridmark {

/// Finds the keywords and comments of a CUDA file. Give it the lines in order, since a comment may span several.
class Highlighter {
 public:
  /// The line's pieces, each with its `text` and its `token`: "keyword", "comment" or nothing.
  View pieces(std::string_view line);

 private:
  bool in_comment_ = false;
};

}  // namespace gridmark
