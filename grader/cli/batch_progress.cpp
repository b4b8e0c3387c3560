#include "cli/batch_progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string first_cause(const Result& result) {
  if (!result.internal_errors.empty()) return result.internal_errors.front();
  if (result.findings.empty()) return "";
  return result.verdict == Verdict::unjudged ? result.findings.front().message
                                             : std::string(name_of(result.findings.front().kind));
}

std::vector<std::string> doubts_of(const LabGrade& grade) {
  std::vector<std::string> doubts{grade.late.doubt, grade.conflict};
  if (grade.is_stub) doubts.emplace_back("the file is the untouched stub");
  if (!grade.possible_group.empty()) {
    doubts.push_back("it came under the name `" + grade.possible_group +
                     "`; if that is a group's, give a roster with groups so that it counts for the others");
  }
  std::erase(doubts, "");
  return doubts;
}

}  // namespace

std::string section(const char* title, std::vector<std::string> lines) {
  std::ranges::sort(lines);
  std::string text = lines.empty() ? "" : fmt::format("{}:\n", title);
  for (const std::string& line : lines) text += "  " + line + "\n";
  return text;
}

BatchProgress::BatchProgress(Console& console, const Backends& backends, std::size_t total)
    : console_(console), total_(total) {
  console.note(fmt::format("grading {} in the simulator{}", counted(total, "submission"),
                           backends.card() ? " and on the " + backends.card()->name : ""));
}

std::string BatchProgress::time_left() const {
  if (ran_ < 3 || done_ == total_) return "";
  const auto left = std::chrono::ceil<std::chrono::seconds>((Clock::now() - start_) / ran_ * (total_ - done_)).count();
  return fmt::format(", {}:{:02} left", left / 60, left % 60);
}

void BatchProgress::operator()(const Graded& graded) {
  const Result& result = graded.result;
  const std::string who = graded.of.account + " " + graded.of.lab, cause = first_cause(result);
  ++done_;
  ++tally_[result.verdict];
  if (const auto& before = graded.before;
      before && (before->score != result.score || before->max_score != result.max_score)) {
    const Result was{
        .score = before->score, .max_score = before->max_score, .unjudged_points = before->unjudged_points};
    moved_.push_back(fmt::format("{}: {} -> {}", who, score_text(was), score_text(result)));
  }
  if (result.verdict == Verdict::unjudged) {
    const std::string cases = gpu_cases_text(result);
    unsettled_.push_back(who + " is unjudged: " + cause + (cases.empty() ? "" : " (" + cases + ")"));
  }
  if (result.unjudged_points > 0) unsettled_.push_back(who + " has cases that could not be run: " + score_text(result));
  for (const CaseResult& c : result.cases) {
    if (c.timing && c.timing->status == TimingStatus::not_measured)
      unsettled_.push_back(who + " was not timed: " + c.timing->reason);
  }
  if (!graded.ran) return;
  ++ran_;
  console_.note(fmt::format("[{}/{}{}] {}: {}, {}{}", done_, total_, time_left(), who, name_of(result.verdict),
                            score_text(result), cause.empty() ? "" : " (" + cause + ")"));
}

ExitCode BatchProgress::conclude(const Gradebook& gradebook, const fs::path& run) {
  for (const GradebookRow& row : gradebook.rows) {
    if (!row.remark.empty()) unsettled_.push_back(row.student + ": " + row.remark);
    for (const auto& [lab, grade] : row.labs) {
      for (const std::string& doubt : doubts_of(grade))
        unsettled_.push_back(fmt::format("{} {}: {}", row.student, lab, doubt));
    }
  }
  for (const std::string& name : gradebook.stray_work)
    unsettled_.push_back(name + " could be work, but is no student's");
  unsettled_.insert(unsettled_.end(), gradebook.notes.begin(), gradebook.notes.end());
  console_.print(printable(section("scores that moved", moved_) + section("to look at", unsettled_) +
                           fmt::format("{} pass, {} fail, {} unjudged ({} run now); see {} and {}\n",
                                       tally_[Verdict::pass], tally_[Verdict::fail], tally_[Verdict::unjudged], ran_,
                                       (run / "index.html").string(), (run / "gradebook.csv").string())));
  const bool any_conflict = std::ranges::any_of(gradebook.rows, [](const GradebookRow& row) {
    return std::ranges::any_of(row.labs, [](const auto& lab) { return !lab.second.conflict.empty(); });
  });
  return tally_[Verdict::unjudged] > 0 || any_conflict ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
