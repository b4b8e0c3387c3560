#include <algorithm>
#include <list>

#include "cli/choices.h"
#include "cli/output_guard.h"
#include "judge/submission/judge.h"
#include "report/benchmark.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// One run times all three, since each submission is timed beside the reference and the baseline.
/// False if a case could not be timed.
bool bench_lab(const Context& context, const Judge& judge, std::vector<TimedRun>& rows) {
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
    context.console.note(lab.id + " " + c.name +
                         " was not timed: " + (ran.timing ? ran.timing->reason : "`gridmark validate` says why"));
  }
  return complete;
}

}  // namespace

ExitCode run_bench(const Context& context, const BenchOptions& options) {
  require_safe_outputs({options.json, options.svg});
  const Installation& installation = context.installation;
  Console& console = context.console;
  std::vector<Lab> labs;
  for (const std::string& id : chosen_labs(installation, {options.lab})) labs.push_back(installation.lab(id));
  Backends backends(installation, trusting_backends(console, std::nullopt, usable_cores()));
  if (!backends.card()) throw SetupError("`bench` needs a GPU: " + backends.gpu_obstacle());
  std::list<Judge> judges;
  for (const Lab& lab : labs) judges.emplace_back(backends, lab, load_rubric(installation.rubric_file(lab.id), lab));

  const WorkReply limits = backends.gpu.lease()->ask({.task = Task::measure_peaks});
  if (!limits.internal_error.empty()) throw std::runtime_error(limits.internal_error);
  Benchmark benchmark{*backends.card(), backends.builder.toolkit().nvcc.version, limits.peaks};
  bool complete = true;
  for (const Judge& judge : judges) complete = bench_lab(context, judge, benchmark.rows) && complete;

  if (options.json != "-" && options.svg != "-") console.print(printable(bench_table(benchmark)));
  if (!options.json.empty()) console.deliver(options.json, bench_json(benchmark));
  if (!options.svg.empty())
    console.deliver(options.svg, roofline_svg(benchmark.card.name, benchmark.peaks, benchmark.rows).markup());
  return complete ? ExitCode::done : ExitCode::unjudged;
}

}  // namespace gridmark
