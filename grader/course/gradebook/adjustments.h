// The staff's decisions about grades. They are stored apart from the raw scores, so grading again never changes them.
#pragma once

#include <string>
#include <vector>

#include "support/datetime.h"
#include "support/enum_names.h"
#include "support/files.h"

namespace gridmark {

enum class Action : std::uint8_t {
  points,    ///< added to the raw score
  override,  ///< sets the final score, whatever else applies
  excuse,
  extend,     ///< gives the student their own due time
  submitted,  ///< sets the time of handing in, where the download has none or a wrong one
  clear,      ///< removes the student's earlier adjustments for the lab
};

constexpr auto enum_names(Action /*tag*/) {
  return std::to_array<std::string_view>({"points", "override", "excuse", "extend", "submitted", "clear"});
}

struct Adjustment {
  std::string student, lab;
  Action action = Action::points;
  double number = 0;
  Moment time;
  std::string reason;
  std::string file;  ///< for `submitted`: the digest of the file that the time is for; empty for the present file
};

/// Throws SetupError if the value does not suit the action, or an override has no reason.
Adjustment make_adjustment(std::string student, std::string lab, Action action, const std::string& value,
                           std::string reason);

/// Reads a CSV file with the columns `student`, `lab`, `action`, `value`, `reason` and `file_digest`, or with `points`
/// instead of an action and a value. The argument `lab` applies if there is no such column. Throws SetupError.
std::vector<Adjustment> read_adjustments(const fs::path& file, const std::string& lab);
std::string adjustments_csv(const std::vector<Adjustment>& adjustments);

/// Drops each adjustment that a later one clears, or replaces for the same student, lab, action and file.
std::vector<Adjustment> in_force(const std::vector<Adjustment>& adjustments);

}  // namespace gridmark
