#pragma once

#include <string>

#include "cuda/compile/source.h"
#include "report/columns.h"
#include "score/result.h"

namespace gridmark {

struct TerminalStyle {
  bool colour = false;
  bool all_findings = false;  ///< if false, only the first few findings are shown
  ColumnUnit columns = ColumnUnit::byte;
  bool offers_hint = false;
};

/// "pass", "fail" or "unjudged", in its colour.
std::string verdict_word(Verdict verdict, TerminalStyle style);

/// The findings alone, each with its source lines. A finding starts with `file:line:column:`, as editors expect.
/// `result` needs nothing but its findings. `file_name` is how the main
/// file is shown, and other files are shown beside it.
std::string findings_report(const Result& result, const std::string& file_name, const Source& source,
                            TerminalStyle style);

/// The findings with their source lines, then the score sheet and the verdict. Control characters in a
/// student's text are replaced, so that they cannot drive the terminal.
std::string terminal_report(const Result& result, const std::string& file_name, const Source& source,
                            TerminalStyle style);

/// A line that says what this check could not judge, and what it takes to judge that. Empty if it judged everything.
/// `staff_cases` is the number of hidden cases that were left out of the rubric, if it comes from a handout.
std::string what_remains(const Rubric& rubric, std::optional<int> staff_cases, const Evidence& evidence,
                         const Result& result);

}  // namespace gridmark
