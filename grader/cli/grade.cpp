#include <fmt/format.h>

#include <algorithm>

#include "batch/batch.h"
#include "cli/choices.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_grade(const Context& context, const GradeOptions& options) {
  const Installation& installation = context.installation;
  Console& console = context.console;
  if (const auto obstacle = sandbox_obstacle(); obstacle && !options.no_sandbox) {
    throw SetupError("students' code cannot be confined here, because " + *obstacle +
                     "; add --no-sandbox to run it with your own rights all the same");
  }
  const std::vector<std::string> labs = chosen_labs(installation, options);
  for (const std::string& id : labs) installation.lab(id);
  const Intake intake = read_class_folder(options.submissions, labs);
  if (intake.handins.empty()) {
    throw SetupError(
        fmt::format("no student folder in {} holds {}.cu", options.submissions, fmt::join(labs, ".cu or ")));
  }

  Station station(installation, {options.backend, options.jobs, !options.no_sandbox});
  std::map<std::string, Examiner> examiners;
  for (const Handin& handin : intake.handins) {
    if (examiners.contains(handin.lab)) continue;
    const Lab lab = installation.lab(handin.lab);
    examiners.try_emplace(lab.id, station, lab, load_rubric(chosen_rubric(installation, options, lab.id), lab));
  }
  const RunFolder run(options.out);
  console.note(fmt::format("grading {} in the simulator{}", counted(intake.handins.size(), "submission"),
                           station.card() ? " and on the " + station.card()->name : ""));

  std::map<Verdict, int> tally;
  std::size_t done = 0;
  grade_class(intake, examiners, run, options.jobs, [&](const Handin& handin, const Result& result) {
    ++tally[result.verdict];
    const std::string why = !result.faults.empty()     ? result.faults.front()
                            : !result.findings.empty() ? std::string(name_of(result.findings.front().kind))
                                                       : "";
    console.note(fmt::format("[{}/{}] {} {}: {}, {}{}", ++done, intake.handins.size(), handin.student, handin.lab,
                             name_of(result.verdict), score_text(result), why.empty() ? "" : " (" + why + ")"));
  });
  console.print(printable(fmt::format("{} pass, {} fail, {} unjudged; see {} and {}\n", tally[Verdict::pass],
                                      tally[Verdict::fail], tally[Verdict::unjudged],
                                      (run.path() / "index.html").string(), (run.path() / "gradebook.csv").string())));
  return tally[Verdict::unjudged] > 0 ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
