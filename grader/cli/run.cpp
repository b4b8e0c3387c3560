// `gridmark run`: one case of the user's choosing, with all that it prints and no score.
#include <fmt/format.h>

#include <algorithm>

#include "cli/chosen_case.h"
#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "cli/readable_case.h"
#include "debug/trace/debug_run.h"
#include "debug/trace/formatting.h"
#include "debug/trace/matrices.h"
#include "lab/case_values.h"
#include "report/phrases.h"
#include "report/result_page.h"
#include "report/terminal.h"
#include "score/score.h"
#include "support/text.h"

namespace gridmark {
namespace {

Rubric narrowed_to(const Case& c, Rubric rubric) {
  rubric.cases = {c};
  rubric.criteria.clear();
  rubric.limits.kept_output_bytes = rubric.limits.output_mb << 20;
  return rubric;
}

/// What the program printed. A GPU's run of a large case has all of it, and a sample only that of its blocks.
std::string printed_text(const Evidence& evidence, const Case& c) {
  std::string output;
  for (const CaseRun& run : evidence.runs) {
    if (output.empty() || (c.large && !run.output.empty())) output = run.output;
  }
  return output.empty() ? "" : printable(output) + (output.ends_with('\n') ? "\n" : "\n\n");
}

std::string whole_run_text(const Result& result) {
  const CaseResult& ran = result.cases.front();
  const bool compared = has_kind(result.findings, FindingKind::wrong_result);
  std::string text = ran.right  ? "the result is right"
                     : compared ? "the result is wrong"
                                : "there is no result to judge";
  if (!ran.resized_to.empty()) text += fmt::format("; it ran as {}, to fit the GPU's memory", ran.resized_to);
  return text;
}

std::string sample_text(const CaseRun& run, const SampleSize& sample, const Result& result) {
  std::string text = "the simulator ran the host code and " + blocks_text(sample);
  if (sample.elements_compared == 0) {
    text += ", and could compare no element of the result\n";
  } else {
    text += fmt::format(", and found {} in the {} of the result that it compared\n",
                        has_kind(run.findings, FindingKind::wrong_result) ? "wrong values" : "nothing wrong",
                        counted(sample.elements_compared, "element"));
  }
  // Without an error, the report above has listed these.
  if (!has_error(result.findings)) return text;
  for (const std::string& part : unchecked_texts(result)) text += "not checked: " + part + "\n";
  return text;
}

bool ran_on_gpu(const Evidence& evidence, const Case& c) {
  const CaseRun* run = evidence.find(c.name, Backend::gpu);
  return run != nullptr && !is_one_of(run->outcome, {Outcome::skipped, Outcome::withheld});
}

std::string outcome_text(const Lab& lab, const Case& c, const Evidence& evidence, const Result& result) {
  const CaseRun* simulated = evidence.find(c.name, Backend::sim);
  if (simulated == nullptr) return "";
  const std::string size = default_case_name(lab, c, c.values);
  std::string text = size == c.name ? "at " + size + ", " : fmt::format("in case {} ({}), ", c.name, size);
  if (!simulated->sample) return result.cases.empty() ? "" : text + whole_run_text(result) + "\n";

  const SampleSize& sample = *simulated->sample;
  text += sample_text(*simulated, sample, result);
  if (ran_on_gpu(evidence, c)) {
    return text + fmt::format("on the GPU, which ran every block but cannot see races{}, {}\n",
                              evidence.has_reference ? "" : " and compares only samples", whole_run_text(result));
  }
  if (sample.blocks_run == sample.blocks_launched) return text;
  return text + "not checked: the other blocks, with all that they would compute or print\n";
}

/// Whether all that ran is a sample that was cut short before it showed anything.
bool shows_nothing(const Evidence& evidence, const Case& c) {
  const CaseRun* run = evidence.find(c.name, Backend::sim);
  return run != nullptr && run->sample && !run->sample->obstacle.empty() && run->sample->elements_compared == 0 &&
         !ran_on_gpu(evidence, c);
}

/// Whether the simulator has a result that is small enough to print.
bool has_small_result(const Lab& lab, const Case& c, const Evidence& evidence) {
  const CaseRun* run = evidence.find(c.name, Backend::sim);
  if (c.large || run == nullptr || !is_one_of(run->outcome, {Outcome::right, Outcome::wrong})) return false;
  return std::ranges::any_of(function_of(lab, c).arguments, [&](const Argument& array) {
    return array.is_array() && fits_on_screen(extents_of(array, c.sim_values)) && array.is_result();
  });
}

}  // namespace

ExitCode run_one_case(const Context& context, const RunOptions& options) {
  require_safe_outputs({options.html}, {options.file, options.rubric});
  const Installation& installation = context.installation;
  Console& console = context.console;
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.file));
  const Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  Case c = choose_case(lab, rubric, {options.case_name, options.size, options.steps, options.settings});
  const FileMatch match = read_submission(options.file, lab, installation);
  Backends backends(installation, trusting_backends(console, options.backend, options.jobs));
  if (options.readable) make_readable(c, backends, lab, rubric, console);

  const auto gather = [&] {
    Case ran = c;
    // A page shades the source by its counts. Counting a large case would change its sample.
    ran.counted = c.counted || (!options.html.empty() && !c.large);
    return judge_submission(console, Judge(backends, lab, narrowed_to(ran, rubric)), match, options.jobs);
  };
  Evidence evidence = gather();
  // A case that is too much work for the simulator after all gets a second chance as a large one.
  if (!evidence.runs.empty() && needs_sampling(c, evidence.runs.front())) {
    c.large = true;
    require_whole_if_readable(c);
    console.note("note: this is too much work for the simulator to run whole, so it runs a sample of the blocks");
    evidence = gather();
  }

  Result result = score(lab, narrowed_to(c, rubric), evidence);
  result.score.reset();
  if (result.verdict == Verdict::pass && shows_nothing(evidence, c)) result.verdict = Verdict::unjudged;
  const Source source = match.source.value_or(Source());
  if (options.html != "-") {
    console.print(printed_text(evidence, c));
    if (has_small_result(lab, c, evidence))
      console.print(matrices_text(DebugRun(backends, lab, rubric, source, c).arrays(), console.colour()));
    console.print(terminal_report(result, match.origin, source, {console.colour(), true, options.columns}) +
                  outcome_text(lab, c, evidence, result));
  }
  if (!options.html.empty()) console.deliver(options.html, result_page(result, lab.file_name(), source));
  return exit_code_of(result.verdict);
}

}  // namespace gridmark
