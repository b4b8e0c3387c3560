#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

struct TerminalStyle {
  bool colour = false;
  bool all_findings = false;  ///< otherwise only the first few
};

/// The findings alone, each with its source lines.
std::string findings_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style);

/// The findings with their source lines, then the score sheet and the verdict. Nothing in it can steer a terminal.
std::string terminal_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style);

}  // namespace gridmark
