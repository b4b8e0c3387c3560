#include "course/gradebook/gradebook.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "course/roster/table.h"
#include "report/phrases.h"
#include "support/errors.h"

namespace gridmark {

std::string_view status_of(const FinalGrade& grade) {
  if (grade.excused) return "excused";
  return grade.raw ? name_of(grade.raw->verdict) : "missing";
}

std::string gradebook_csv(const Gradebook& gradebook) {
  const auto points_or_blank = [](std::optional<double> points) { return points ? points_text(*points) : ""; };
  Cells header{"student", "name"};
  for (const std::string& lab : gradebook.order) {
    for (const char* suffix : {"", " max", " status", " raw", " notes"}) header.push_back(lab + suffix);
  }
  if (gradebook.slip_days > 0) header.emplace_back("slip days left");
  header.emplace_back("remark");
  std::string csv = csv_line(header);
  for (const GradebookRow& row : gradebook.rows) {
    Cells cells{row.student, row.person.name};
    for (const std::string& lab : gradebook.order) {
      const LabGrade& grade = row.labs.at(lab);
      cells.insert(cells.end(),
                   {points_or_blank(grade.score), points_text(grade.max_score), std::string(status_of(grade)),
                    points_or_blank(grade.raw ? grade.raw->score : std::nullopt),
                    fmt::format("{}", fmt::join(grade.notes, "; "))});
    }
    if (gradebook.slip_days > 0) cells.push_back(balance_text(row.slip_days_left));
    cells.push_back(row.remark);
    csv += csv_line(cells);
  }
  return csv;
}

std::optional<std::size_t> StudentIndex::find(const std::string& who) const {
  if (const auto keyed = by_key_.find(who); keyed != by_key_.end()) return keyed->second;
  const std::vector<std::size_t> found = directory_.find(who);
  if (found.size() > 1)
    throw SetupError(fmt::format("`{}` could be {} or {}; give one of those", who, keys_[found[0]], keys_[found[1]]));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::size_t StudentIndex::at(const std::string& who) const {
  if (const std::optional<std::size_t> found = find(who)) return *found;
  throw SetupError("there is no student `" + who + "` in this run; see the first column of its gradebook.csv");
}

}  // namespace gridmark
