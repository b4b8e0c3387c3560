// Picks the source lines that the terminal report and the result page quote for a finding.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

struct QuotedLine {
  int number = 0;
  std::string text;
  std::size_t from = 0, to = 0;  ///< the byte range of `text` to underline
  std::string label;
  std::string file;  ///< empty for the main file
};

/// The lines of each file, by its path. The main file's path is empty.
using SourceLines = std::map<std::string, std::vector<std::string>>;

/// Tabs become spaces; a byte order mark and carriage returns are removed.
SourceLines source_lines(const Source& source);

/// The finding's lines and the related ones, those of its own file first and in their order there. Empty if it has no
/// line.
std::vector<QuotedLine> excerpt(const Finding& finding, const SourceLines& lines);

}  // namespace gridmark
