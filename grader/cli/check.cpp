#include <fmt/format.h>

#include "cli/choices.h"
#include "evidence/finding_log.h"
#include "examine/examiner.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "report/terminal.h"
#include "score/score.h"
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

}  // namespace

ExitCode run_check(const Context& context, const CheckOptions& options) {
  Console& console = context.console;
  if (options.json == "-" && options.html == "-") throw SetupError("only one of --json and --html can go to stdout");
  const Lab lab = context.installation.lab(lab_to_check(context.installation, options));
  const Rubric rubric = load_rubric(chosen_rubric(context.installation, options, lab.id), lab);
  Source source;
  std::optional<Finding> refusal;
  try {
    source = read_source(options.file, lab.file_name());
  } catch (const Stopped& stopped) {
    refusal = stopped.finding;
  } catch (const std::system_error& unreadable) {
    throw SetupError(unreadable.what());
  }

  Station station(context.installation, trusting_station(console, options.backend, options.jobs));
  const Examiner examiner(station, lab, rubric);
  const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    console.status(total == 0 ? std::string(stage) : fmt::format("{}: {} of {}", stage, done, total));
  };
  const Result result = score(
      lab, rubric, refusal ? examiner.refuse(*refusal) : examiner.examine(source, {options.jobs, nullptr, progress}));

  if (options.json != "-" && options.html != "-") {
    console.print(terminal_report(result, options.file, source.text, {console.colour(), options.all}));
  }
  if (!options.json.empty()) console.deliver(options.json, result_json(result));
  if (!options.html.empty()) console.deliver(options.html, result_page(result, lab.file_name(), source.text));
  if (result.verdict == Verdict::unjudged) return ExitCode::unjudged;
  return result.verdict == Verdict::pass ? ExitCode::done : ExitCode::failed;
}

}  // namespace gridmark
