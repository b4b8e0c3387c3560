#include "debug/repro/single_case_judge.h"

#include <algorithm>

#include "judge/submission/judge.h"
#include "lab/case_values.h"
#include "score/score.h"

namespace gridmark {
namespace {

constexpr double kQuickMillions = 5, kQuickInstructionsPerItem = 200;
constexpr std::uint64_t kQuickCalls = 50000, kQuickCallsPerStep = 20;
constexpr int kQuickHostSeconds = 1, kQuickGpuSeconds = 3;
/// Running this many work items whole takes about as long as a sample.
constexpr double kMostWholeItems = 1e6;

}  // namespace

bool SingleCaseJudge::can_run_on_gpu(const Case& c) const {
  return backends_.card() && (!c.large || Judge(backends_, saved_.lab, rubric_of(c)).can_judge_large(c));
}

Rubric SingleCaseJudge::rubric_of(Case c) const {
  c.timed = false;
  c.counted = c.counted && c.large;  // it decides the size of a large case's sample
  Rubric rubric = saved_.rubric;
  rubric.cases = {std::move(c)};
  rubric.criteria.clear();
  return rubric;
}

Result SingleCaseJudge::run(const Case& c, const Limits& limits) const {
  Rubric rubric = rubric_of(c);
  rubric.limits = limits;
  // Of the findings with one cause, compute-sanitizer may see only some, so each is kept.
  return score(saved_.lab, rubric,
               Judge(backends_, saved_.lab, rubric).gather_evidence(saved_.source, {.probes_inputs = false}),
               Findings::apart);
}

Result SingleCaseJudge::not_run(Case c) const {
  c.large = false;  // scoring leaves out a large case that did not run
  return score(saved_.lab, rubric_of(std::move(c)), {.toolkit = backends_.builder.toolkit().nvcc.version});
}

Case SingleCaseJudge::resized(Case c, const Values& values) const {
  c.values = c.sim_values = values;
  c.name = default_case_name(saved_.lab, c, values);
  c.hidden = c.counted = false;
  const bool stays_sampled =
      c.large && !backends_.card() && function_of(saved_.lab, c).work_items(values) > kMostWholeItems;
  c.large = stays_sampled || is_beyond_simulator(saved_.lab, c);
  return c;
}

Limits SingleCaseJudge::quick_limits(const Case& c) const {
  const Function& function = function_of(saved_.lab, c);
  Limits limits = saved_.rubric.limits;
  const double millions = kQuickMillions + kQuickInstructionsPerItem * function.work_items(c.sim_values) / 1e6;
  const auto steps = static_cast<std::uint64_t>(function.steps ? c.values[*function.steps] : 1);
  limits.million_instructions = std::min(limits.million_instructions, static_cast<std::uint64_t>(millions));
  limits.calls = std::min(limits.calls, kQuickCalls + kQuickCallsPerStep * steps);
  limits.host_seconds = std::min(limits.host_seconds, kQuickHostSeconds);
  limits.gpu_seconds = std::min(limits.gpu_seconds, kQuickGpuSeconds);
  return limits;
}

}  // namespace gridmark
