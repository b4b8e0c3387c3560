#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

struct TerminalStyle {
  bool colour = false;
  bool all_findings = false;  ///< if false, only the first few findings are shown
};

/// The findings alone, each with its source lines.
std::string findings_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style);

/// The findings with their source lines, then the score sheet and the verdict. Control characters in a
/// student's text are replaced, so that they cannot drive the terminal.
std::string terminal_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style);

}  // namespace gridmark
