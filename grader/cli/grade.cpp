#include <fmt/format.h>

#include <algorithm>

#include "cli/common_options.h"
#include "course/batch/grade_class.h"
#include "course/gradebook/concerns.h"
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

/// A title above its sorted lines, or nothing if there are no lines.
std::string section(const char* title, std::vector<std::string> lines) {
  std::ranges::sort(lines);
  std::string text = lines.empty() ? "" : fmt::format("{}:\n", title);
  for (const std::string& line : lines) text += "  " + line + "\n";
  return text;
}

/// Prints a line for each submission as it is graded, and a summary at the end.
class GradingPrinter : public GradingObserver {
 public:
  explicit GradingPrinter(Console& console) : console_(console) {}

  void note(const std::string& text) override { console_.note(text); }

  void imported(const ImportedDownload& download) override {
    console_.print(printable(section("attempts that changed", download.changes) +
                             section("attempts in this download that do not count", download.passed_over)));
  }

  void started(const Backends& backends, std::size_t submissions) override {
    total_ = submissions;
    start_ = Clock::now();
    note(fmt::format("grading {} in the simulator{}", counted(total_, "submission"),
                     backends.card() ? " and on the " + backends.card()->name : ""));
  }

  void graded(const GradedSubmission& submission) override {
    const Result& result = submission.result;
    const auto& [account, lab, earlier_source] = submission.key;
    const std::string who =
        account + " " + lab + (earlier_source.empty() ? "" : fmt::format(" (earlier attempt {:.8})", earlier_source));
    const std::string cause = first_cause(result);
    ++done_;
    ++tally_[result.verdict];
    if (const auto& before = submission.before;
        before && (before->score != result.score || before->max_score != result.max_score)) {
      const Result was{
          .score = before->score, .max_score = before->max_score, .unjudged_points = before->unjudged_points};
      moved_.push_back(fmt::format("{}: {} -> {}", who, score_text(was), score_text(result)));
    }
    if (result.verdict == Verdict::unjudged) {
      const std::string cases = gpu_cases_text(result);
      to_look_at_.push_back(who + " is unjudged: " + cause + (cases.empty() ? "" : " (" + cases + ")"));
    }
    if (result.unjudged_points > 0)
      to_look_at_.push_back(who + " has cases that could not be run: " + score_text(result));
    for (const CaseResult& c : result.cases) {
      if (c.timing && c.timing->status == TimingStatus::not_measured)
        to_look_at_.push_back(who + " was not timed: " + c.timing->reason);
    }
    if (!submission.ran) return;
    ++ran_;
    console_.note(fmt::format("[{}/{}{}] {}: {}, {}{}", done_, total_, time_left(), who, name_of(result.verdict),
                              score_text(result), cause.empty() ? "" : " (" + cause + ")"));
  }

  void final_scores_changed(const std::vector<std::string>& lines) override { moved_ = lines; }

  ExitCode conclude(const Gradebook& gradebook, const fs::path& run) {
    bool any_conflict = false;
    for (const GradebookRow& row : gradebook.rows) {
      if (!row.remark.empty()) to_look_at_.push_back(row.student + ": " + row.remark);
      for (const auto& [lab, grade] : row.labs) {
        any_conflict = any_conflict || !grade.conflict.empty() || grade.may_be_beaten;
        for (const Concern& doubt : doubts_of(grade))
          to_look_at_.push_back(fmt::format("{} {}: {}", row.student, lab, doubt.why));
      }
    }
    for (const std::string& name : gradebook.stray_work)
      to_look_at_.push_back(name + " could be work, but is no student's");
    to_look_at_.insert(to_look_at_.end(), gradebook.notes.begin(), gradebook.notes.end());
    console_.print(printable(section("scores that moved", moved_) + section("to look at", to_look_at_) +
                             fmt::format("{} pass, {} fail, {} unjudged ({} run now); see {} and {}\n",
                                         tally_[Verdict::pass], tally_[Verdict::fail], tally_[Verdict::unjudged], ran_,
                                         (run / "index.html").string(), (run / "gradebook.csv").string())));
    return tally_[Verdict::unjudged] > 0 || any_conflict ? ExitCode::unjudged : ExitCode::done;
  }

 private:
  std::string time_left() const {
    if (ran_ < 3 || done_ == total_) return "";
    const auto left =
        std::chrono::ceil<std::chrono::seconds>((Clock::now() - start_) / ran_ * (total_ - done_)).count();
    return fmt::format(", {}:{:02} left", left / 60, left % 60);
  }

  Console& console_;
  std::size_t total_ = 0, done_ = 0, ran_ = 0;
  Clock::time_point start_;
  std::map<Verdict, int> tally_;
  std::vector<std::string> moved_, to_look_at_;
};

}  // namespace

ExitCode run_grade(const Context& context, const GradeOptions& options) {
  const Installation& installation = context.installation;
  const GradeRequest request{options.submissions, options.out,    chosen_labs(installation, options),
                             options.rubric,      options.roster, options.course_seed};
  GradingPrinter printer(context.console);
  if (!options.slurm) {
    const GradingOptions backends{confining_backends(options, options.no_sandbox), options.hint};
    return printer.conclude(grade_class(installation, request, backends, printer), options.out);
  }
  const std::string backend(options.backend ? name_of(*options.backend) : "auto");
  SlurmOptions slurm{{"--backend", backend}, options.sbatch_options, options.parts};
  if (options.no_sandbox) slurm.resume_options.emplace_back("--no-sandbox");
  if (options.hint) slurm.resume_options.emplace_back("--hint");
  const SlurmJobs jobs = grade_class_on_slurm(installation, request, slurm, printer);
  context.console.print(printable(fmt::format("submitted array {} of {}; job {} then writes {}\n", jobs.array,
                                              counted(jobs.parts, "part"), jobs.collector,
                                              (fs::absolute(options.out) / "gradebook.csv").string())));
  return ExitCode::done;
}

ExitCode run_resume(const Context& context, const ResumeOptions& options) {
  const GradingOptions backends{confining_backends(options, options.no_sandbox), options.hint};
  GradingPrinter printer(context.console);
  if (options.parts == 0)
    return printer.conclude(resume_grading(context.installation, options.run, backends, printer), options.run);
  grade_part(context.installation, options.run, options.part, options.parts, backends, printer);
  return ExitCode::done;
}

}  // namespace gridmark
