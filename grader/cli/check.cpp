#include <fmt/format.h>

#include <algorithm>

#include "cli/choices.h"
#include "evidence/finding_log.h"
#include "examine/examiner.h"
#include "intake/intake.h"
#include "report/autograder_formats.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "report/terminal.h"
#include "score/score.h"
#include "score/student_view.h"
#include "support/errors.h"

namespace gridmark {
namespace {

std::string lab_to_check(const Installation& installation, const CheckOptions& options) {
  if (!options.lab.empty()) return options.lab;
  if (std::optional<std::string> named = installation.lab_of_file(options.file)) return *named;
  if (!options.rubric.empty()) return chosen_lab(options);
  throw SetupError(fmt::format("{} is not named after a lab; add `--lab ID`, with one of {}", options.file,
                               fmt::join(installation.lab_ids(), ", ")));
}

Pick read_submission(const fs::path& path, const Lab& lab, const Installation& installation) {
  if (!fs::exists(path)) throw SetupError(path.string() + " does not exist");
  if (fs::is_directory(path) || is_archive_name(path) || path.extension() == ".ipynb") {
    Pick pick = read_handin(path, lab, installation.lab_ids());
    if (pick.empty()) throw SetupError(fmt::format("{} holds no {}", path.string(), lab.file_name()));
    if (!pick.problem.empty()) throw SetupError(pick.problem);
    return pick;
  }
  try {
    return {read_source(path, lab.file_name()), path};
  } catch (const Stopped&) {
    return {.origin = path, .too_large = true};
  } catch (const std::system_error& unreadable) {
    throw SetupError(unreadable.what());
  }
}

/// These go to students by way of another system, so `result` must be the student's view.
void deliver_to_autograders(Console& console, const CheckOptions& options, const Result& result, const Source& source) {
  if (!options.gradescope.empty()) {
    console.deliver(options.gradescope,
                    gradescope_json(result, terminal_report(result, source.name, source.text, {.all_findings = true})));
  }
  if (!options.junit.empty()) console.deliver(options.junit, junit_xml(result));
}

Verdict check(const Context& context, const CheckOptions& options) {
  Console& console = context.console;
  const auto to_stdout =
      std::ranges::count(std::array{options.json, options.html, options.gradescope, options.junit}, "-");
  if (to_stdout > 1) throw SetupError("only one report can go to stdout");
  const Lab lab = context.installation.lab(lab_to_check(context.installation, options));
  const Rubric rubric = load_rubric(chosen_rubric(context.installation, options, lab.id), lab);
  const Pick pick = read_submission(options.file, lab, context.installation);
  const Source source = pick.source.value_or(Source{lab.file_name()});

  Station station(context.installation, trusting_station(console, options.backend, options.jobs));
  const Examiner examiner(station, lab, rubric);
  const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    console.status(total == 0 ? std::string(stage) : fmt::format("{}: {} of {}", stage, done, total));
  };
  const Evidence evidence = pick.too_large ? examiner.refuse(source_too_large())
                                           : examiner.examine(source, {options.jobs, nullptr, progress});
  const Result result = score(lab, rubric, evidence);

  if (to_stdout == 0) console.print(terminal_report(result, pick.origin, source.text, {console.colour(), options.all}));
  if (!options.json.empty()) console.deliver(options.json, result_json(result));
  if (!options.html.empty()) console.deliver(options.html, result_page(result, lab.file_name(), source.text));
  deliver_to_autograders(console, options, score_for_student(lab, rubric, evidence), source);
  return result.verdict;
}

}  // namespace

ExitCode run_check(const Context& context, const CheckOptions& options) {
  try {
    const Verdict verdict = check(context, options);
    if (verdict == Verdict::unjudged) return ExitCode::unjudged;
    return verdict == Verdict::pass ? ExitCode::done : ExitCode::failed;
  } catch (const std::exception& error) {
    // An autograder that finds no file tells the student nothing.
    deliver_to_autograders(context.console, options, {.lab = options.lab, .faults = {error.what()}}, {options.file});
    throw;
  }
}

}  // namespace gridmark
