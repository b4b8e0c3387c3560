// `gridmark run`: one case of the user's choosing, with all that it prints and no score.
#include <fmt/format.h>

#include <algorithm>

#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "lab/case_values.h"
#include "report/result_page.h"
#include "report/terminal.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

Rubric narrowed_to(const Case& c, Rubric rubric) {
  rubric.cases = {c};
  rubric.criteria.clear();
  rubric.limits.kept_output_bytes = rubric.limits.output_mb << 20;
  return rubric;
}

/// The rubric's limits were set for its own cases, so they allow for any case that is no more work than one of those.
bool limits_allow_for(const Case& c, const Lab& lab, const Rubric& rubric) {
  return std::ranges::any_of(rubric.cases, [&](const Case& known) {
    return !known.large && lab.work_items(known.sim_values) >= lab.work_items(c.values);
  });
}

std::string printed_text(const CaseResult& c) {
  return c.output.empty() ? "" : printable(c.output) + (c.output.ends_with('\n') ? "\n" : "\n\n");
}

std::string outcome_text(const Result& result, const Case& c, const Evidence& evidence) {
  if (result.cases.empty() || has_error(evidence.build_findings)) return "";
  const CaseResult& ran = result.cases.front();
  const bool compared = has_kind(result.findings, FindingKind::wrong_result);
  std::string text = fmt::format("at {}, {}", c.name,
                                 ran.right  ? "the result is right"
                                 : compared ? "the result is wrong"
                                            : "there is no result to judge");
  if (!ran.resized_to.empty()) text += fmt::format("; it ran as {}, to fit the GPU's memory", ran.resized_to);
  if (c.large) {
    text += fmt::format("; too large for the simulator, it ran on the GPU alone, where races go unseen{}",
                        evidence.has_reference ? "" : " and only samples of the result are compared");
  }
  return text + "\n";
}

}  // namespace

ExitCode run_one_case(const Context& context, const RunOptions& options) {
  require_safe_outputs({options.html}, {options.file, options.rubric});
  const Installation& installation = context.installation;
  Console& console = context.console;
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.file));
  const Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  Case c = single_case(lab, rubric, options.size, options.steps, options.settings);
  c.oversized = c.large || !limits_allow_for(c, lab, rubric);
  const FileMatch match = read_submission(options.file, lab, installation);
  Backends backends(installation, trusting_backends(console, options.backend, options.jobs));

  if (c.large && !backends.card()) {
    throw SetupError(
        fmt::format("{} is too much work for the simulator, and there is no GPU in use; ask for less", c.name));
  }
  const Judge judge(backends, lab, narrowed_to(c, rubric));
  if (c.large && !judge.can_judge_large(c)) {
    throw SetupError(
        fmt::format("{} is too much work for the simulator, and for the lab's oracle; ask for less", c.name));
  }
  Evidence evidence = judge_submission(console, judge, match, options.jobs);
  // A case that is too much work for the simulator after all gets a second chance on the GPU alone.
  const bool past_simulator = !c.large && !evidence.runs.empty() && evidence.runs.front().oversized_timeout;
  if (past_simulator && backends.card() && !has_error(evidence.runs.front().findings) && judge.can_judge_large(c)) {
    c.large = true;
    evidence = judge_submission(console, Judge(backends, lab, narrowed_to(c, rubric)), match, options.jobs);
  }

  Result result = score(lab, narrowed_to(c, rubric), evidence);
  result.score.reset();
  const std::string source = match.source ? match.source->text : "";
  if (options.html != "-") {
    if (!result.cases.empty()) console.print(printed_text(result.cases.front()));
    console.print(terminal_report(result, match.origin, source, {console.colour(), true}) +
                  outcome_text(result, c, evidence));
  }
  if (!options.html.empty()) console.deliver(options.html, result_page(result, lab.file_name(), source));
  return exit_code_of(result.verdict);
}

}  // namespace gridmark
