#include "score/case_share.h"

#include <fmt/format.h>

#include <algorithm>

#include "score/measures.h"

namespace gridmark {
namespace {

/// Less than this is the rounding of counts that were scaled.
constexpr double kNegligibleCredit = 1e-4;

/// A requirement's measure in one case.
struct Reading {
  std::optional<double> value;     ///< nothing if there was no traffic to measure, which earns nothing
  bool is_of_useful_work = false;  ///< it leaves out the work that does not reach the results

  double credit(const Requirement& wanted) const { return value ? credit_for(wanted, *value) : 0; }
};

std::string describe(const Requirement& wanted, const Reading& reading) {
  if (!reading.value)
    return fmt::format("no {}{}", traffic_of(wanted.measure),
                       reading.is_of_useful_work ? " that reach the result" : "");
  std::string found = fmt::format("{:.3g} {}{}", *reading.value, phrase_of(wanted.measure),
                                  reading.is_of_useful_work ? " in the work that reaches the result" : "");
  if (reading.credit(wanted) == 1) return found;
  return fmt::format("{}; full marks at {:g} or {}", found, wanted.full, wanted.full > wanted.zero ? "more" : "less");
}

template <class Read>
Share least_met(const Criterion& criterion, const CaseResult& c, CriterionResult& result, Read read) {
  Share least;
  for (const Requirement& requirement : criterion.requirements) {
    const Reading reading = read(requirement);
    const double credit = reading.credit(requirement);
    if (!least.credit || credit < *least.credit) least = {credit, describe(requirement, reading)};
    result.measurements.push_back({requirement, c.name, reading.value.value_or(requirement.zero)});
  }
  return least;
}

/// Each measure is taken of all the work and of the useful work, and the worse counts. So work that does not reach the
/// result can lower a score, but cannot raise it.
Share technique_share(const Criterion& criterion, const Lab& lab, const Case& spec, const CaseResult& c,
                      CriterionResult& result) {
  const Counters counters = total(*c.counters);
  return least_met(criterion, c, result, [&](const Requirement& wanted) {
    const Reading all{measure_of(wanted.measure, counters, c.extra_bytes, lab, spec)};
    if (!c.useful) return all;
    const Reading useful{measure_of(wanted.measure, *c.useful, c.extra_bytes, lab, spec), true};
    return useful.credit(wanted) < all.credit(wanted) - kNegligibleCredit ? useful : all;
  });
}

Share speed_share(const Criterion& criterion, const CaseResult& c, CriterionResult& result) {
  if (c.on_gpu == Outcome::too_slow) return {0, "past the time limit of " + c.name};
  if (c.on_gpu == Outcome::withheld) return {0, "timed only once there are no races or stray accesses"};
  if (c.verdict == Verdict::unjudged) return {std::nullopt, c.name + " could not be judged", true};
  if (!c.right) return {0, "needs right results on " + c.name};
  if (!c.timing) return {0, c.name + " is timed only once it has no errors"};
  const Timing& timing = *c.timing;
  if (timing.status == TimingStatus::not_measured) return {std::nullopt, timing.reason};
  if (timing.status == TimingStatus::forfeited) return {0, timing.reason};
  const bool needs_baseline =
      std::ranges::count(criterion.requirements, Measure::speedup_over_baseline, &Requirement::measure) > 0;
  if (needs_baseline && timing.baseline.runs == 0) return {std::nullopt, "the baseline was not timed"};
  return least_met(criterion, c, result,
                   [&](const Requirement& wanted) { return Reading{measure_of(wanted.measure, timing)}; });
}

/// Whether the case says nothing about this kind of criterion. If the simulator could not finish the case, an error
/// that it had already found still decides safety, and a run on the GPU still decides correctness.
bool is_unjudged(CriterionKind kind, const CaseResult& c) {
  if (kind == CriterionKind::correctness && c.right) return false;
  if (c.verdict == Verdict::unjudged) return true;
  const bool wrong_on_gpu = c.on_gpu && !c.right;
  return kind != CriterionKind::safety && c.in_simulator == Outcome::unjudged && !wrong_on_gpu;
}

Share share_of_whole_case(const Criterion& criterion, const Lab& lab, const Case& spec, const CaseResult& c,
                          CriterionResult& result) {
  if (criterion.kind == CriterionKind::speed) return speed_share(criterion, c, result);
  if (c.verdict == Verdict::too_slow) return {std::nullopt, "its cases were too slow to finish"};
  if (c.on_gpu == Outcome::withheld)
    return {std::nullopt, "its cases run only once there are no races or stray accesses"};
  // A case that needs no work must not count, or an untouched stub would earn points.
  if (c.trivial && (c.verdict == Verdict::pass || c.verdict == Verdict::unjudged))
    return {std::nullopt, "its cases ask for no work"};
  if (is_unjudged(criterion.kind, c)) return {std::nullopt, "its cases could not be judged", true};
  if (criterion.kind == CriterionKind::correctness) return {c.right && !c.trivial ? 1 : 0};
  if (criterion.kind == CriterionKind::safety) return {c.verdict == Verdict::pass ? 1 : 0};
  if (!c.right || !c.counters) return {0, "needs right results on " + c.name};
  return technique_share(criterion, lab, spec, c, result);
}

Share large_technique_share(const Criterion& criterion, const Lab& lab, const Rubric& rubric,
                            const std::vector<CaseResult>& cases, std::size_t index, CriterionResult& result) {
  const CaseResult &large = cases[index], &small = cases[*criterion.stand_in];
  if (is_wrong(large.in_simulator) || is_wrong(large.on_gpu)) return {0, "needs right results on " + large.name};
  if (large.counters && small.right) return technique_share(criterion, lab, rubric.cases[index], large, result);
  const auto launches_the_same = [&](const CaseResult& other) {
    return !large.unreached || !other.unreached ||
           std::ranges::includes(large.unreached->kernels, other.unreached->kernels);
  };
  for (std::size_t i = cases.size(); small.right && rubric.cases[--i].large;) {
    if (cases[i].counters && !cases[i].hidden && cases[i].function == large.function && cases[i].start == large.start &&
        !is_wrong(cases[i].in_simulator) && launches_the_same(cases[i]))
      return technique_share(criterion, lab, rubric.cases[i], cases[i], result);
  }
  Share share = share_of_whole_case(criterion, lab, rubric.cases[*criterion.stand_in], small, result);
  if (small.right && share.credit) share.detail += ", on " + small.name;
  // The small case says nothing of kernels that only the large one launches, so it cannot cost those any points.
  if (small.right && !launches_the_same(small) && share.credit < 1)
    return {std::nullopt, large.name + " could not be counted", true};
  return share;
}

}  // namespace

Share share_of(const Criterion& criterion, const Lab& lab, const Rubric& rubric, const std::vector<CaseResult>& cases,
               std::size_t index, CriterionResult& result) {
  const Case& spec = rubric.cases[index];
  if (spec.large && criterion.stand_in) return large_technique_share(criterion, lab, rubric, cases, index, result);
  // A sample can prove a fault, but never that there is none, so it earns no share.
  if (spec.large && (criterion.kind == CriterionKind::safety || !cases[index].runs_whole))
    return {std::nullopt, "its cases need a GPU"};
  return share_of_whole_case(criterion, lab, spec, cases[index], result);
}

}  // namespace gridmark
