#pragma once

#include <string>
#include <vector>

#include "support/enum_names.h"

namespace gridmark {

enum class EditKind : std::uint8_t {
  add_barrier,
  move_barrier,
  remove_barrier,
  add_guard,
  narrow_guard,  ///< so that it no longer keeps threads from a barrier
  fill_slot,
  mend_bound,
  round_up,
  swap_extents,
  swap_indexes,
  swap_arguments,
  change_variable,
  change_axis,
  change_operator,
  change_number,
  change_term,
  add_parentheses,
  mend_size,
  change_type,
  make_shared,
  make_atomic,
  initialise,
  remove_statement,
  move_statement,
};

constexpr auto enum_names(EditKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"add-barrier", "move-barrier",    "remove-barrier", "add-guard",    "narrow-guard",     "fill-slot",
       "mend-bound",  "round-up",        "swap-extents",   "swap-indexes", "swap-arguments",   "change-variable",
       "change-axis", "change-operator", "change-number",  "change-term",  "add-parentheses",  "mend-size",
       "change-type", "make-shared",     "make-atomic",    "initialise",   "remove-statement", "move-statement"});
}

/// Lines of a submission, and what an edit makes of them.
struct ChangedLines {
  std::string file;  ///< empty for the main file
  int line = 0;      ///< the first of them
  std::string before, after;
};

/// A small edit with which a failing submission passes its visible cases in the simulator.
struct Hint {
  EditKind kind = EditKind::add_barrier;
  std::string file;  ///< of `lines`
  std::vector<int> lines;
  std::string summary;                ///< the edit in a few words, such as "`<=` becomes `<`"; only for the staff
  std::vector<ChangedLines> changes;  ///< only for the staff

  /// What a student may see.
  Hint without_edit() const { return {kind, file, lines}; }
};

}  // namespace gridmark
