// Picks the source lines that the terminal report and the result page quote for a finding.
#pragma once

#include <string>
#include <vector>

#include "evidence/finding.h"

namespace gridmark {

struct QuotedLine {
  int number = 0;
  std::string text;
  std::size_t from = 0, to = 0;  ///< the byte range of `text` to underline
  std::string label;
};

/// Splits a source file into lines. Tabs become spaces; a byte order mark and carriage returns are removed.
std::vector<std::string> source_lines(const std::string& source);

/// The finding's one or two lines, in the order of the file. Empty if the finding has no line.
std::vector<QuotedLine> excerpt(const Finding& finding, const std::vector<std::string>& lines);

}  // namespace gridmark
