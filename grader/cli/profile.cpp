#include "cli/profile.h"

#include <fmt/format.h>

#include "cli/chosen_case.h"
#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "cuda/compile/tool_lines.h"
#include "evidence/finding_log.h"
#include "report/profile_report.h"
#include "report/terminal.h"
#include "score/score.h"
#include "support/errors.h"

namespace gridmark {
namespace {

const CardModel& model_or_default(const std::string& driver_name) {
  const CardModel* model = model_of_card(driver_name);
  return model != nullptr ? *model : default_card_model();
}

Profile profile_of(const Judge& judge, const Source& source, const Case& c, WorkloadProfile workload,
                   const CardModel& card) {
  return {judge.lab.id, c.name, std::move(workload), card, line_naming(function_of(judge.lab, c).name + "(", source)};
}

MeasuredTime measured_time(const CaseRun& run, const Card& card) {
  if (!run.resized_to.empty()) return {card.name, std::nullopt, "the case does not fit in its memory"};
  if (run.timing && run.timing->status == TimingStatus::measured) return {card.name, run.timing->submission};
  return {card.name, std::nullopt,
          run.timing                    ? run.timing->reason
          : !run.internal_error.empty() ? run.internal_error
          : !run.findings.empty()       ? run.findings.front().message
                                        : "it did not run"};
}

}  // namespace

std::optional<Profile> profile_for_advice(const Judge& judge, const Source& source, const Result& result) {
  const Case& c = profiled_case(judge.lab, judge.rubric);
  if (result.verdict != Verdict::pass || c.hidden || (!c.large && !c.timed)) return std::nullopt;
  const CardModel& card = model_or_default(result.card);
  return profile_of(judge, source, c, judge.profile(source, c, card.multiprocessors), card);
}

ExitCode run_profile(const Context& context, const ProfileOptions& options) {
  require_safe_outputs({options.json, options.html}, {options.file, options.rubric});
  if (options.json == "-" && options.html == "-") throw SetupError("only one report can go to stdout");
  const Installation& installation = context.installation;
  Console& console = context.console;
  const CardModel* const chosen_card = options.card.empty() ? nullptr : &card_model(options.card);
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.file));
  Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  const bool is_chosen = !options.case_name.empty() || !options.size.empty() || options.steps != 0;
  Case c = choose_case(lab, rubric,
                       {is_chosen ? options.case_name : profiled_case(lab, rubric).name, options.size, options.steps});
  c.large = c.oversized;
  rubric.cases = {c};
  rubric.criteria.clear();
  const FileMatch match = read_submission(options.file, lab, installation);
  if (!match.source) throw SetupError(options.file + ": " + source_too_large().message);
  const Source& source = *match.source;

  Backends backends(installation, trusting_backends(console, options.backend, options.jobs));
  const Judge judge(backends, lab, rubric);
  const CardModel& card =
      chosen_card != nullptr ? *chosen_card : model_or_default(backends.card().value_or(Card()).name);
  console.status("profiling");
  WorkloadProfile workload = judge.profile(source, c, card.multiprocessors);
  std::optional<CaseRun> on_gpu;
  if (backends.card() && !workload.has_error) {
    console.status("timing on the GPU");
    on_gpu = judge.time_on_gpu(source, c);
  }

  // Only a full judgement of the case can tell whether what the profiler saw is a mistake.
  Result judged;
  if (workload.has_error || (on_gpu && is_wrong(on_gpu->outcome)))
    judged = score(lab, rubric, judge_submission(console, judge, match, options.jobs));
  const bool fails = judged.verdict == Verdict::fail;
  if (fails)
    workload = {.obstacle =
                    "the file has an error" + (judged.findings.empty() ? "" : ": " + judged.findings.front().message)};
  if (backends.card() && !on_gpu && !fails) on_gpu = judge.time_on_gpu(source, c);

  Profile profile = profile_of(judge, source, c, std::move(workload), card);
  if (on_gpu && !fails) profile.measured = measured_time(*on_gpu, *backends.card());
  if (options.json != "-" && options.html != "-") {
    console.print(fails ? findings_report(judged, match.origin, source, {console.colour()}) +
                              "fix that first: wrong code is not profiled\n"
                        : profile_text(profile, match.origin, source));
  }
  if (!options.json.empty()) console.deliver(options.json, profile_json(profile, source));
  if (!options.html.empty()) console.deliver(options.html, profile_page(profile, lab.file_name(), source));
  return fails ? ExitCode::failed : profile.has_estimate() ? ExitCode::done : ExitCode::unjudged;
}

}  // namespace gridmark
