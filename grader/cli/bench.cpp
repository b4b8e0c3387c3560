// `gridmark bench`: times the labs' own solutions, in the same way as a submission is timed.
#include <algorithm>
#include <list>

#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "judge/submission/judge.h"
#include "lab/case_values.h"
#include "report/benchmark.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Judges the tuned solution as a submission, which also times the reference and the baseline, and adds their rows.
/// Returns false if a case could not be timed.
bool bench_lab(const Context& context, const BenchOptions& options, const Judge& judge, std::vector<TimedRun>& rows) {
  const Lab& lab = judge.lab;
  const std::optional<fs::path> tuned = context.installation.solution_file(lab.id, Solution::tuned),
                                reference = context.installation.solution_file(lab.id, Solution::reference);
  if (!reference) throw SetupError("this installation has no reference for " + lab.id);
  context.console.status("timing " + lab.id);
  const Source source = read_source(tuned.value_or(*reference), lab.file_name());
  const Result result = score(lab, judge.rubric, judge.gather_evidence(source, {usable_cores()}));
  bool complete = true;
  for (const Case& c : judge.rubric.cases) {
    if (!c.timed) continue;
    const CaseResult& ran = *std::ranges::find(result.cases, c.name, &CaseResult::name);
    if (ran.timing && ran.timing->status == TimingStatus::measured) {
      std::ranges::copy(bench_rows(lab.id, ran, tuned.has_value()), std::back_inserter(rows));
      continue;
    }
    complete = false;
    const char* advice = options.size.empty() ? "`gridmark validate` says why" : "`gridmark run` at that size says why";
    context.console.note(lab.id + " " + c.name + " was not timed: " + (ran.timing ? ran.timing->reason : advice));
  }
  return complete;
}

}  // namespace

ExitCode run_bench(const Context& context, const BenchOptions& options) {
  require_safe_outputs({options.json, options.svg});
  const Installation& installation = context.installation;
  Console& console = context.console;
  std::vector<std::pair<Lab, Rubric>> labs;
  for (const std::string& id : chosen_labs(installation, {options.lab})) {
    const Lab lab = installation.lab(id);
    Rubric rubric = load_rubric(installation.rubric_file(id), lab);
    if (!options.size.empty()) time_only(single_case(lab, rubric, options.size, options.steps, {}), rubric);
    labs.emplace_back(lab, std::move(rubric));
  }
  Backends backends(installation, trusting_backends(console, std::nullopt, usable_cores()));
  if (!backends.card()) throw SetupError("`bench` needs a GPU: " + backends.gpu_obstacle());
  std::list<Judge> judges;
  for (const auto& [lab, rubric] : labs) judges.emplace_back(backends, lab, rubric);

  const WorkReply limits = backends.gpu.lease()->ask({.task = Task::measure_peaks});
  if (!limits.internal_error.empty()) throw std::runtime_error(limits.internal_error);
  Benchmark benchmark{*backends.card(), backends.builder.toolkit().nvcc.version, limits.peaks};
  bool complete = true;
  for (const Judge& judge : judges) complete = bench_lab(context, options, judge, benchmark.rows) && complete;

  if (options.json != "-" && options.svg != "-") console.print(printable(bench_table(benchmark)));
  if (!options.json.empty()) console.deliver(options.json, bench_json(benchmark));
  if (!options.svg.empty())
    console.deliver(options.svg, roofline_svg(benchmark.card.name, benchmark.peaks, benchmark.rows));
  return complete ? ExitCode::done : ExitCode::unjudged;
}

}  // namespace gridmark
