#include "batch/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "batch/batch.h"
#include "batch/enrolment.h"
#include "batch/feedback.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "term/class_page.h"

namespace gridmark {
namespace {

/// By submitter.
using RawGrades = std::map<std::string, RawGrade>;

RawGrades read_raw_grades(const RunFolder& run, const std::string& lab) {
  const std::vector<StudentLab> handins = handins_of(run, {lab});
  RawGrades grades;
  for (const StudentLab& handin : handins) grades[handin.student];
  parallel_for(handins.size(), usable_cores(), [&](std::size_t i) {
    const std::optional<RawGrade> grade = run.raw_grade(handins[i]);
    if (!grade)
      throw SetupError("the result of " + handins[i].student + " is missing or damaged; run `gridmark grade` again");
    grades.at(handins[i].student) = *grade;
  });
  return grades;
}

/// Someone's own work counts, or else their group's. If the group handed in different files, the staff must choose.
std::pair<std::string, std::optional<RawGrade>> work_of(const Enrolment& enrolment, const RawGrades& grades,
                                                        const Manifest& manifest, const std::string& lab) {
  if (!enrolment.submitters.contains(lab)) return {};
  const std::vector<std::string>& found = enrolment.submitters.at(lab);
  RawGrade grade = grades.at(found[0]);
  const auto source_of = [&](const std::string& who) { return manifest.accounts.at(who).receipts.at(lab).source; };
  const auto other =
      std::ranges::find_if(found, [&](const std::string& who) { return source_of(who) != source_of(found[0]); });
  if (found[0] != enrolment.student && other != found.end()) {
    grade = {Verdict::unjudged, std::nullopt, grade.max_score,
             fmt::format("{} and {} handed in different files for the group", found[0], *other)};
  }
  return {found[0], grade};
}

std::string remark_on(const GradebookRow& row, const Manifest& manifest) {
  std::vector<std::string> remarks;
  if (std::ranges::none_of(row.labs, [](const auto& lab) { return lab.second.raw.has_value(); })) {
    const auto account = manifest.accounts.find(row.student);
    const bool has_files = account != manifest.accounts.end() && !account->second.file_names.empty();
    remarks.push_back(has_files ? fmt::format("no lab's file is among {}", fmt::join(account->second.file_names, ", "))
                                : "nothing handed in");
  }
  if (row.off_roster) remarks.emplace_back("matches no one on the roster, or more than one");
  return fmt::format("{}", fmt::join(remarks, "; "));
}

double full_marks(const Rubric& rubric) {
  double points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    if (!criterion.extra && !criterion.cases.empty()) points = in_hundredths(points + criterion.points);
  }
  return points;
}

}  // namespace

Gradebook read_gradebook(const RunFolder& run, const Installation& installation,
                         const std::vector<Adjustment>& decided) {
  const Manifest& manifest = run.manifest;
  if (!manifest.finished)
    throw SetupError(run.path().string() + " is not fully graded; run `gridmark grade` again to finish it");
  const std::vector<Enrolment> enrolments = enrol(manifest);
  Gradebook gradebook;
  for (const Enrolment& enrolment : enrolments)
    gradebook.rows.push_back({enrolment.student, enrolment.person, {}, enrolment.off_roster});
  // An adjustment follows its student, even if a later download gives them another key.
  std::map<std::pair<std::string, std::string>, std::vector<Adjustment>> adjustments;
  for (const Adjustment& adjustment : decided) {
    try {
      add_adjustment(adjustments[{find_row(gradebook.rows, adjustment.student).student, adjustment.lab}], adjustment);
      if (!manifest.labs.contains(adjustment.lab)) throw SetupError("this run has no lab `" + adjustment.lab + "`");
    } catch (const SetupError& error) {
      throw SetupError((run.path() / "adjustments.csv").string() + ": " + error.what());
    }
  }

  for (const std::string& lab : manifest.labs) {
    const Rubric rubric = run.rubric(installation.lab(lab));
    const RawGrades grades = read_raw_grades(run, lab);
    const bool timed = !manifest.card.empty() && installation.solution_file(lab, Solution::reference);
    // A busy card may have left everyone's speed unmeasured.
    double class_max = timed ? full_marks(rubric) : 0;
    for (const auto& [submitter, grade] : grades)
      class_max = std::max(class_max, in_hundredths(grade.max_score + grade.unjudged_points));
    gradebook.labs[lab] = class_max + rubric.manual_points;
    for (std::size_t i = 0; i < enrolments.size(); ++i) {
      const auto [submitter, raw] = work_of(enrolments[i], grades, manifest, lab);
      gradebook.rows[i].labs[lab] = {final_grade(raw, rubric, adjustments[{enrolments[i].student, lab}], class_max),
                                     submitter};
    }
  }
  for (GradebookRow& row : gradebook.rows) row.remark = remark_on(row, manifest);
  return gradebook;
}

void write_tables(const Gradebook& gradebook, const RunFolder& run, const Installation& installation) {
  std::vector<std::pair<Lab, Rubric>> labs;
  for (const auto& [id, max_score] : gradebook.labs) {
    const Lab lab = installation.lab(id);
    labs.emplace_back(lab, run.rubric(lab));
  }
  parallel_for(gradebook.rows.size(), usable_cores(), [&](std::size_t i) {
    const GradebookRow& row = gradebook.rows[i];
    std::string text;
    for (const auto& [lab, rubric] : labs) text += lab_feedback(row.labs.at(lab.id), lab, rubric, run);
    run.put(fs::path("feedback") / (row.student + ".txt"), text);
  });
  run.put("gradebook.csv", gradebook_csv(gradebook));
  run.put("index.html", class_page(gradebook));
}

}  // namespace gridmark
