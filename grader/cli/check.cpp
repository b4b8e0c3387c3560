#include <fmt/format.h>

#include <algorithm>

#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "cli/profile.h"
#include "cli/watch.h"
#include "course/handout/student_rubric.h"
#include "judge/hints/hint_search.h"
#include "report/autograder_formats.h"
#include "report/profile_report.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "score/score.h"
#include "score/student_view.h"
#include "support/errors.h"

namespace gridmark {
namespace {

std::ptrdiff_t reports_to_stdout(const CheckOptions& options) {
  return std::ranges::count(std::array{options.json, options.html, options.sarif, options.gradescope, options.junit},
                            "-");
}

/// Students read these reports in another system, so `result` must be the student's view.
void deliver_to_autograders(Console& console, const CheckOptions& options, const Result& result, const Source& source) {
  if (!options.gradescope.empty()) {
    console.deliver(options.gradescope,
                    gradescope_json(result, terminal_report(result, source.name, source, {.all_findings = true})));
  }
  if (!options.junit.empty()) console.deliver(options.junit, junit_xml(result));
}

void add_hint(Console& console, const Judge& judge, const Source& source, int jobs, Evidence& evidence) {
  if (!judge.rubric.gives_hints) return console.note("note: this lab's rubric turns hints off");
  if (!can_seek_hint(judge.rubric, evidence))
    return console.note("note: a hint needs a file that builds, and that goes wrong in a visible case");
  console.status("trying small edits");
  seek_hint(judge, source, jobs, evidence);
  if (evidence.hint) evidence.hint = evidence.hint->without_edit();
}

Verdict report(const Context& context, const CheckOptions& options, const Judge& judge, const FileMatch& match) {
  Console& console = context.console;
  const Lab& lab = judge.lab;
  const Rubric& rubric = judge.rubric;
  const Source source = match.source.value_or(Source{lab.file_name()});
  Evidence evidence = judge_submission(console, judge, match, options.jobs);
  if (options.hint) add_hint(console, judge, source, options.jobs, evidence);
  const Result result = score(lab, rubric, evidence);

  const std::string remains = what_remains(rubric, staff_cases_of(rubric.file), evidence, result);
  if (reports_to_stdout(options) == 0) {
    const bool offers_hint = !options.hint && rubric.gives_hints && can_seek_hint(rubric, evidence);
    console.print(
        terminal_report(result, match.origin, source, {console.colour(), options.all, options.columns, offers_hint}) +
        remains);
  }
  const bool is_read = reports_to_stdout(options) == 0 || !options.html.empty();
  const std::optional<Profile> profile = is_read ? profile_for_advice(judge, source, result) : std::nullopt;
  if (profile && reports_to_stdout(options) == 0) console.print(closing_advice(*profile, match.origin, source));
  if (!options.json.empty()) console.deliver(options.json, result_json(result));
  if (!options.html.empty())
    console.deliver(options.html, result_page(result, lab.file_name(), source, remains, profile ? &*profile : nullptr));
  if (!options.sarif.empty()) {
    console.deliver(options.sarif, sarif_log({{match.origin, source, result.findings, result.internal_errors}},
                                             context.installation.explanations()));
  }
  deliver_to_autograders(console, options, score_for_student(lab, rubric, evidence), source);
  return result.verdict;
}

ExitCode check(const Context& context, const CheckOptions& options) {
  const Installation& installation = context.installation;
  Console& console = context.console;
  if (reports_to_stdout(options) > 1) throw SetupError("only one report can go to stdout");
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.file));
  const Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  const auto check_once = [&](const FileMatch& match) {
    Backends backends(installation, trusting_backends(console, options.backend, options.jobs));
    return exit_code_of(report(context, options, Judge(backends, lab, rubric), match));
  };
  return options.watch ? watch_submission(context, options.file, lab, check_once)
                       : check_once(read_submission(options.file, lab, installation));
}

}  // namespace

ExitCode run_check(const Context& context, const CheckOptions& options) {
  require_safe_outputs({options.json, options.html, options.sarif, options.gradescope, options.junit},
                       {options.file, options.rubric});
  try {
    return check(context, options);
  } catch (const std::exception& error) {
    // Without a report file, the other system would show the student nothing at all.
    deliver_to_autograders(context.console, options, {.lab = options.lab, .internal_errors = {error.what()}},
                           {options.file});
    throw;
  }
}

}  // namespace gridmark
