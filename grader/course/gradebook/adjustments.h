// What the staff decide about a grade. It is kept apart from raw scores, so no regrade touches it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/datetime.h"
#include "support/enum_names.h"
#include "support/files.h"

namespace gridmark {

enum class Action : std::uint8_t {
  points,    ///< added to the raw score
  override,  ///< the final score, whatever else there is
  excuse,
  extend,     ///< the student's own due time
  submitted,  ///< the time of handing in, where the download has none or a wrong one
  clear,      ///< takes back all the others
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
  std::string file;  ///< of `submitted`: the digest of the file that came at that time; empty for the one that counts
};

/// Throws SetupError if the value does not suit the action, or an override has no reason.
Adjustment make_adjustment(std::string student, std::string lab, Action action, const std::string& value,
                           std::string reason);

/// Reads the columns `student`, `lab`, `action`, `value`, `reason` and `file_digest`, or `points` in place of an action
/// and a value. `lab` stands in for a missing column of that name. Throws SetupError.
std::vector<Adjustment> read_adjustments(const fs::path& file, const std::string& lab);
std::string adjustments_csv(const std::vector<Adjustment>& adjustments);

/// Without those that a later one clears, or replaces for the same student, lab and action. So giving a file twice does
/// no harm.
std::vector<Adjustment> in_force(const std::vector<Adjustment>& adjustments);

}  // namespace gridmark
