#include "report/hint_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"

namespace gridmark {

const char* need_text(EditKind kind) {
  switch (kind) {
    case EditKind::add_barrier: return "a barrier is missing";
    case EditKind::move_barrier: return "a barrier is in the wrong place";
    case EditKind::remove_barrier: return "a barrier that not all threads reach must go";
    case EditKind::add_guard: return "a guard is missing, or lacks a test";
    case EditKind::narrow_guard: return "a guard keeps threads from work or a barrier that all must take part in";
    case EditKind::fill_slot: return "threads that load nothing must still give their slot a value";
    case EditKind::mend_bound: return "a bound or a condition is wrong";
    case EditKind::round_up: return "a division must round up";
    case EditKind::swap_extents: return "two extents are in the wrong order";
    case EditKind::swap_indexes: return "two indexes are in each other's places";
    case EditKind::swap_arguments: return "two arguments are in the wrong order";
    case EditKind::change_variable: return "a variable or an extent is the wrong one";
    case EditKind::change_axis: return "a built-in index or its axis is the wrong one";
    case EditKind::change_operator: return "an operator is the wrong one";
    case EditKind::change_number: return "an index or a number is off";
    case EditKind::change_term: return "a term or a factor is missing, or is one too many";
    case EditKind::add_parentheses: return "parentheses are missing";
    case EditKind::mend_size: return "a size must be in bytes, by the right sizeof";
    case EditKind::change_type: return "a type or a declaration is wrong";
    case EditKind::make_shared: return "an array must be in shared memory";
    case EditKind::make_atomic: return "an update must be atomic";
    case EditKind::initialise: return "a variable needs a starting value";
    case EditKind::remove_statement: return "a statement or a semicolon must go";
    case EditKind::move_statement: return "a statement is in the wrong place";
  }
  return "";
}

std::string hint_text(const Hint& hint) {
  const std::vector<int>& lines = hint.lines;
  const std::string place =
      lines.size() == 1 ? fmt::format("line {}", lines[0])
                        : fmt::format("lines {} and {}", fmt::join(lines.begin(), lines.end() - 1, ", "), lines.back());
  return fmt::format("look {} {}{}: {}", hint.kind == EditKind::add_barrier ? "just after" : "at", place,
                     hint.file.empty() ? "" : " of " + hint.file, need_text(hint.kind));
}

std::string hint_text(const Result& result) {
  if (!result.hint)
    return "none of the small edits that were tried makes the visible cases pass; there may be several mistakes";
  return hint_text(*result.hint) + "; one small edit there makes every visible case pass in the simulator";
}

std::string edit_text(const Hint& hint) {
  std::string text;
  for (const auto& [file, line, before, after] : hint.changes) {
    text += fmt::format("  line {}{}\n", line, file.empty() ? "" : " of " + file);
    for (const std::string& old_line : split(before, '\n')) text += "  - " + old_line + "\n";
    for (const std::string& new_line : split(after, '\n')) text += "  + " + new_line + "\n";
  }
  return printable(text);
}

}  // namespace gridmark
