// The lines of a student's file that a finding is about, for the terminal and the page alike.
#pragma once

#include "evidence/finding.h"

namespace gridmark {

struct QuotedLine {
  int number = 0;
  std::string text;
  std::size_t from = 0, to = 0;  ///< the bytes of `text` to point at
  std::string label;
};

/// Tabs become spaces, and a byte order mark and carriage returns go.
std::vector<std::string> source_lines(const std::string& source);

/// In the order of the file. Empty if the finding has no line.
std::vector<QuotedLine> excerpt(const Finding& finding, const std::vector<std::string>& lines);

}  // namespace gridmark
