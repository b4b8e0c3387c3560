// A finding is one thing that is wrong with a program, as data. Checkers make findings, and only report/ prints them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "support/enum_names.h"

namespace gridmark {

enum class FindingKind : std::uint8_t {
  compile_error,
  missing_entry,
  forbidden,
  launch_error,
  api_error,
  out_of_bounds,
  misaligned,
  barrier_divergence,
  race,
  uninitialized_read,
  input_modified,
  crash,
  timeout,
  resource_limit,
  wrong_result,
  unsupported,
};

constexpr auto enum_names(FindingKind /*tag*/) {
  return std::to_array<std::string_view>({"compile-error", "missing-entry", "forbidden", "launch-error", "api-error",
                                          "out-of-bounds", "misaligned", "barrier-divergence", "race",
                                          "uninitialized-read", "input-modified", "crash", "timeout", "resource-limit",
                                          "wrong-result", "unsupported"});
}

/// `unjudged` is the severity of an `unsupported` finding: a limit of gridmark, which says nothing about the code.
enum class Severity : std::uint8_t { error, unjudged, warning };

constexpr auto enum_names(Severity /*tag*/) {
  return std::to_array<std::string_view>({"error", "unjudged", "warning"});
}

/// What the shape of a wrong result points to.
enum class Symptom : std::uint8_t {
  none,
  follows,  ///< the same case has an error that would explain it
  everywhere,
  scattered,
  nothing_written,
  grid_rounded_down,
  grid_too_small,
  grid_swapped,
  halo_counted,     ///< the grid would be large enough if halo threads wrote too
  guard_too_tight,  ///< the grid reaches the end, but its threads do not write there
  only_diagonal,
  diagonal_unwritten,
  head_unwritten,
  gaps_unwritten,
  border_changed,
  beside_border,  ///< only the elements next to the border are wrong
  on_seams,
  in_last_tiles,
  transposed,
  shifted,
  scaled,
  filtered,  ///< a texture blends neighbouring elements
  steps_behind,
  steps_ahead,
  rounding,
  not_a_number,
  whole_numbers,
  all_zero,
  one_step_only,
  partly_copied,
};

constexpr auto enum_names(Symptom /*tag*/) {
  return std::to_array<std::string_view>(
      {"none",           "follows",        "everywhere",     "scattered",       "nothing-written", "grid-rounded-down",
       "grid-too-small", "grid-swapped",   "halo-counted",   "guard-too-tight", "only-diagonal",   "diagonal-unwritten",
       "head-unwritten", "gaps-unwritten", "border-changed", "beside-border",   "on-seams",        "in-last-tiles",
       "transposed",     "shifted",        "scaled",         "filtered",        "steps-behind",    "steps-ahead",
       "rounding",       "not-a-number",   "whole-numbers",  "all-zero",        "one-step-only",   "partly-copied"});
}
/// Whether the symptom points to a particular mistake.
constexpr bool is_telling(Symptom symptom) {
  return !is_one_of(symptom, {Symptom::none, Symptom::follows, Symptom::everywhere, Symptom::scattered});
}

/// What nvcc warned of in a file that it compiled.
struct CompilerWarning {
  int line = 0;  ///< within `file`
  std::string message;
  std::string file;  ///< empty for the main file

  bool operator==(const CompilerWarning&) const = default;
};

/// A further line that a finding quotes. Its file and number are as the finding's own.
struct RelatedLine {
  int line = 0;
  std::string label, file;
};

/// The label of the line that a finding's cause is on.
constexpr const char* kCauseLabel = "the cause";

struct Finding {
  FindingKind kind = FindingKind::wrong_result;
  Severity severity = Severity::error;
  int line = 0;                    ///< within `file`, or a LineTable's number until `placed`; 0 if there is none
  int other_line = 0;              ///< the other access of a race, or the other barrier
  std::string subject;             ///< the array, kernel or call concerned
  std::string message;             ///< what happened: lower case, no full stop
  std::string help;                ///< how to go about fixing it
  std::string case_name;           ///< the smallest case that shows it
  std::uint64_t count = 1;         ///< how often it happened in that case
  int cases = 1;                   ///< how many cases show it
  std::string label, other_label;  ///< a few words on what each of the two lines does
  Symptom symptom = Symptom::none;
  std::string note;              ///< what the cases that show it have in common
  bool is_stray_write = false;   ///< an out-of-bounds finding in which some access was a store
  bool is_non_coherent = false;  ///< a race only because the load goes through the read-only cache
  bool is_proved_hang = false;   ///< a timeout that no higher limit would have avoided
  bool is_redacted = false;      ///< it is from a hidden case, and has only its kind and severity left
  std::string file, other_file;  ///< of the two lines; empty for the main file

  // The rest are worked out for a result, from all of its evidence.
  std::string cause;  ///< what in the source's text explains it, if that is known
  std::vector<RelatedLine> related;
  std::vector<CompilerWarning> warnings;  ///< those on its lines
  bool follows = false;                   ///< it is an effect of an earlier finding
};

/// Whether two findings have one cause, and so are reported as one.
bool same_cause(const Finding& a, const Finding& b);

/// Whether the finding is about which memory device code accesses, or when.
bool concerns_safety(const Finding& finding);

bool has_error(const std::vector<Finding>& findings);
bool has_safety_error(const std::vector<Finding>& findings);
bool has_kind(const std::vector<Finding>& findings, FindingKind kind);

/// The finding for something valid that gridmark cannot run.
Finding unsupported_finding(const std::string& what, int line = 0);

}  // namespace gridmark
