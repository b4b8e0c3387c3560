#include "course/batch/update_gradebook.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/batch/build_gradebook.h"
#include "course/gradebook/class_page.h"
#include "course/gradebook/leaderboard.h"
#include "course/roster/table.h"
#include "report/phrases.h"
#include "report/terminal.h"
#include "score/student_view.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A feedback file under a key that no student has any more holds an old grade, which must not be sent.
void remove_old_feedback(const Gradebook& gradebook, const RunFolder& run) {
  std::set<std::string> old;
  for (const auto& [key, account] : run.manifest.accounts) old.insert(key);
  for (const RosterEntry& entry : run.manifest.dropped) old.insert(entry.key);
  for (const GradebookRow& row : gradebook.rows) old.insert(row.keys.begin(), row.keys.end());
  for (const GradebookRow& row : gradebook.rows) old.erase(row.student);
  for (const std::string& key : old) fs::remove(run.path() / "feedback" / (key + ".txt"));
}

/// What a student is told of one lab: the grade, and only as much of the hidden cases as the rubric allows.
std::string lab_feedback(const LabGrade& grade, const Lab& lab, const Rubric& rubric, const RunFolder& run,
                         const std::vector<Leaderboard>& boards) {
  std::string text = "== " + lab.title + "\n\n";
  const SubmissionKey of{grade.submitter, lab.id, grade.earlier_source};
  if (!grade.raw) {
    text += "No " + lab.file_name() + " was found.\n";
  } else if (const std::optional<Evidence> evidence = run.evidence(of); evidence && grade.raw->score) {
    text += terminal_report(score_for_student(lab, rubric, *evidence), lab.file_name(),
                            run.source(of).value_or(Source()), {.all_findings = true});
  } else {
    text += "gridmark could not judge this file, which says nothing against it. The staff will look at it.\n";
  }
  for (const std::string& note : grade.notes) text += printable(note) + "\n";
  if (grade.score)
    text += fmt::format("grade{}: {} of {}\n", grade.may_be_beaten ? " so far" : "", points_text(*grade.score),
                        points_text(grade.max_score));
  return text + places_text(boards, lab.id, grade) + "\n";
}

}  // namespace

void write_gradebook(const Gradebook& gradebook, const RunFolder& run, const Installation& installation) {
  std::vector<std::pair<Lab, Rubric>> labs;
  for (const std::string& id : gradebook.order) {
    const Lab lab = installation.lab(id);
    labs.emplace_back(lab, run.rubric(lab));
  }
  const std::vector<Leaderboard> boards = leaderboards(gradebook);
  parallel_for(gradebook.rows.size(), usable_cores(), [&](std::size_t i) {
    const GradebookRow& row = gradebook.rows[i];
    // This row exists only because an adjustment names it, and that name may not be safe as a file's name.
    if (row.person.name.empty() && row.person.ids.empty() && !run.manifest.accounts.contains(row.student)) return;
    std::string text;
    for (const auto& [lab, rubric] : labs) text += lab_feedback(row.labs.at(lab.id), lab, rubric, run, boards);
    if (gradebook.slip_days > 0)
      text += fmt::format("slip days left: {} of {}\n", balance_text(row.slip_days_left), gradebook.slip_days);
    run.put(fs::path("feedback") / (row.student + ".txt"), text);
  });
  remove_old_feedback(gradebook, run);
  run.put("gradebook.csv", gradebook_csv(gradebook));
  run.put("index.html", class_page(gradebook));
  if (gradebook.ranked_labs.empty()) {
    fs::remove(run.path() / "leaderboard.html");
  } else {
    run.put("leaderboard.html", leaderboard_page(boards));
  }
}

std::vector<std::string> changed_scores(const Gradebook& gradebook, const RunFolder& run) {
  Table before;
  try {
    before = read_table(
        run.path() / "gradebook.csv", [](const Table&) { return true; }, "");
  } catch (const std::runtime_error&) {
    return {};  // The file is only an output, and is about to be written again.
  }
  std::map<std::string, const Table::Row*> rows;
  for (const Table::Row& row : before.rows) rows[without_formula_mark(row.cells[0])] = &row;
  std::vector<std::string> lines;
  for (const GradebookRow& row : gradebook.rows) {
    for (const auto& [lab, grade] : row.labs) {
      const auto column = std::ranges::find(before.header, lab);
      if (column == before.header.end() || !rows.contains(row.student)) continue;
      const std::string& was = rows.at(row.student)->cells[column - before.header.begin()];
      const std::string now = grade.score ? points_text(*grade.score) : "no score";
      if (!was.empty() && was != now) lines.push_back(fmt::format("{} {}: {} -> {}", row.student, lab, was, now));
    }
  }
  return lines;
}

std::vector<GradeChange> adjust_grades(const RunFolder& run, const Installation& installation,
                                       std::vector<Adjustment> wanted) {
  const Gradebook before = build_gradebook(run, installation, run.adjustments());
  const StudentIndex students(before.rows);
  std::vector<Adjustment> all = before.adjustments;
  std::vector<GradeChange> changes;
  for (Adjustment& adjustment : wanted) {
    const GradebookRow& row = before.rows[students.at(adjustment.student)];
    if (!before.labs.contains(adjustment.lab)) throw SetupError("this run has no lab `" + adjustment.lab + "`");
    adjustment.student = row.student;
    all.push_back(adjustment);
    changes.push_back({row.student, adjustment.lab, row.labs.at(adjustment.lab)});
  }
  all = in_force(all);
  const Gradebook after = build_gradebook(run, installation, all);
  run.save_adjustments(all);
  write_gradebook(after, run, installation);

  const StudentIndex students_after(after.rows);
  for (GradeChange& change : changes) {
    // A student who has dropped the course has no row once their last adjustment is cleared.
    if (const auto row = students_after.find(change.student)) change.after = after.rows[*row].labs.at(change.lab);
  }
  std::set<std::pair<std::string, std::string>> adjusted;
  for (const GradeChange& change : changes) adjusted.emplace(change.student, change.lab);
  for (const GradebookRow& row : after.rows) {
    const std::optional<std::size_t> earlier = students.find(row.student);
    for (const std::string& lab : after.order) {
      if (!earlier || adjusted.contains({row.student, lab})) continue;
      const LabGrade &was = before.rows[*earlier].labs.at(lab), &now = row.labs.at(lab);
      if (was.score != now.score) changes.push_back({row.student, lab, was, now});
    }
  }
  return changes;
}

}  // namespace gridmark
