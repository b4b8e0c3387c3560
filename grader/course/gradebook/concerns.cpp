#include "course/gradebook/concerns.h"

#include <algorithm>

#include "report/phrases.h"

namespace gridmark {
namespace {

std::vector<Concern> concerns_about(const LabGrade& grade) {
  if (grade.overridden || grade.excused) return {};
  std::vector<Concern> concerns = doubts_of(grade);
  if (!grade.hold.empty() && !grade.may_be_beaten) concerns.push_back({ConcernKind::held, "it " + grade.hold});
  if (!grade.raw) return concerns;
  const RawGrade& raw = *grade.raw;
  if (!raw.score && grade.conflict.empty()) concerns.push_back({ConcernKind::unjudged, raw.first_finding});
  if (raw.score && !grade.score && grade.late.days) concerns.push_back({ConcernKind::staff_points});
  if (raw.unjudged_points > 0)
    concerns.push_back(
        {ConcernKind::partly_judged, "its unjudged cases are worth " + points_text(raw.unjudged_points)});
  if (!raw.untimed.empty()) concerns.push_back({ConcernKind::untimed, raw.untimed});
  return concerns;
}

}  // namespace

std::vector<Concern> doubts_of(const LabGrade& grade) {
  std::vector<Concern> doubts;
  if (!grade.late.doubt.empty())
    doubts.push_back({grade.late.days ? ConcernKind::late_doubt : ConcernKind::lateness, grade.late.doubt});
  if (!grade.conflict.empty()) doubts.push_back({ConcernKind::conflict, grade.conflict});
  if (grade.may_be_beaten) doubts.push_back({ConcernKind::held, "it " + grade.hold});
  if (grade.is_stub) doubts.push_back({ConcernKind::stub, "the file is the untouched stub"});
  if (!grade.possible_group.empty()) {
    doubts.push_back({ConcernKind::possible_group,
                      "it came under the name `" + grade.possible_group +
                          "`; if that is a group's, give a roster with groups so that it counts for the others"});
  }
  return doubts;
}

std::vector<Concern> concerns_of(const Gradebook& gradebook) {
  std::vector<Concern> concerns;
  for (const GradebookRow& row : gradebook.rows) {
    for (const std::string& lab : gradebook.order) {
      for (Concern& concern : concerns_about(row.labs.at(lab)))
        concerns.push_back({concern.kind, std::move(concern.why), &row, lab});
    }
    if (row.remark.empty()) continue;
    concerns.push_back(
        {row.roster_status == RosterStatus::listed ? ConcernKind::no_file : ConcernKind::roster, row.remark, &row});
  }
  for (const std::string& name : gradebook.stray_work) concerns.push_back({ConcernKind::stray_work, name});
  for (const std::string& note : gradebook.notes) concerns.push_back({ConcernKind::run_note, note});
  std::ranges::stable_sort(concerns, {}, &Concern::kind);
  return concerns;
}

}  // namespace gridmark
