#include "debug/repro/reproduction.h"

#include <algorithm>
#include <iterator>

#include "debug/repro/reduce.h"
#include "debug/repro/sanitizer.h"
#include "debug/repro/single_case_judge.h"
#include "lab/case_values.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kMostSizes = 400;
constexpr int kMostHangs = 6;
/// The most work items that a case may grow to, so that compute-sanitizer can see its race.
constexpr double kMostItemsToGrow = 2e5;
/// While one extent of a large case is tried in the simulator, the other extents and the steps are cut to these.
constexpr double kShortExtent = 33, kFewSteps = 3;

/// A warning of the kind `resource_limit` is a leak, which has a line of its own.
bool is_limit(const Finding& finding) {
  return finding.kind == FindingKind::timeout ||
         (finding.kind == FindingKind::resource_limit && finding.severity != Severity::warning);
}

/// Whether `now` has the cause of `before`, and is at least as severe. Findings about a limit match by kind alone,
/// because a limit is reached on whichever line happens to be running.
bool recurs(const Finding& before, const Finding& now) {
  const bool as_severe = rank_in(kMostSevereFirst, now.severity) <= rank_in(kMostSevereFirst, before.severity);
  return as_severe && (is_limit(before) ? now.kind == before.kind : same_cause(before, now));
}

std::optional<Finding> find_again(const Finding& before, const Result& result) {
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& now) { return recurs(before, now); });
  return found == result.findings.end() ? std::nullopt : std::optional(*found);
}

std::optional<Finding> error_of_kind(FindingKind kind, const Result& result) {
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::error;
  });
  return found == result.findings.end() ? std::nullopt : std::optional(*found);
}

/// Whether the case's findings are a GPU's. A case goes on to the GPU only if the simulator found no error in it. In
/// results from before large cases were sampled, such a case has no run in the simulator at all.
bool is_judged_by_gpu(const CaseResult& c) {
  using enum Outcome;
  return c.on_gpu && (!c.in_simulator || is_one_of(*c.on_gpu, {wrong, hung, too_slow, unjudged}));
}

/// The case to rerun when no finding names one. After a build finding it is the first case. With no finding at all, it
/// is a case that gridmark could not judge, or else the simulator's largest case that is not hidden.
const Case& default_case(const SavedResult& saved) {
  const std::vector<Case>& cases = saved.rubric.cases;
  if (!saved.result.findings.empty()) return cases.front();
  for (const CaseResult& reported : saved.result.cases) {
    const auto c = std::ranges::find(cases, reported.name, &Case::name);
    if (reported.verdict == Verdict::unjudged && c != cases.end()) return *c;
  }
  return *std::ranges::max_element(cases, {}, [&](const Case& c) {
    return c.large || c.hidden ? 0 : function_of(saved.lab, c).work_items(c.sim_values);
  });
}

/// A case that shows the finding that is being followed.
struct Occurrence {
  Case c;
  Result result;
  Finding finding;
  std::optional<FaultSite> site;

  bool is_seen_by_sanitizer() const { return sanitizer_sees(finding, site); }
};

class Reproducer {
 public:
  Reproducer(Backends& backends, const SavedResult& saved, const std::function<void(const std::string&)>& progress)
      : backends_(backends), saved_(saved), judge_(backends, saved), progress_(progress) {}

  Reproduction follow(const ReproTarget& target) {
    Reproduction out{.original = target.c, .smallest = target.c};
    if (!target.findings.empty()) out.reported = target.findings[0];
    const bool needs_gpu = target.on_gpu && !judge_.can_run_on_gpu(target.c);
    std::optional<Occurrence> start = needs_gpu ? search_in_simulator(target, out) : rerun(target, out);
    out.sizes_tried = sizes_tried_;
    if (!start) return out;

    Occurrence smallest = *start;
    first_ = start->finding;
    if (!first_.case_name.empty()) smallest = reduced(variant_for_sanitizer(*start));
    out.switched = !recurs(first_, smallest.finding);
    out.smallest = smallest.c;
    out.result = smallest.result;
    out.finding = smallest.finding;
    // A tiny case has too few elements to show a pattern of errors, so the original case's help is the better one.
    if (is_telling(first_.symptom) && smallest.finding.symptom != first_.symptom) out.finding->help = first_.help;
    out.site = smallest.site;
    out.sizes_tried = sizes_tried_;
    out.cut_short = is_out_of_tries();
    return out;
  }

 private:
  bool is_out_of_tries() const { return sizes_tried_ >= kMostSizes || hangs_ >= kMostHangs; }

  Result run_in_full(const Case& c) const {
    progress_(c.name);
    return judge_.run(c, saved_.rubric.limits);
  }

  Result run_quickly(const Case& c) {
    progress_(c.name);
    Result result = judge_.run(c, judge_.quick_limits(c));
    ++sizes_tried_;
    const auto hung = [](const CaseResult& r) {
      return r.in_simulator == Outcome::hung || r.on_gpu == Outcome::hung || r.on_gpu == Outcome::too_slow;
    };
    hangs_ += std::ranges::any_of(result.cases, hung) ? 1 : 0;
    return result;
  }

  std::optional<FaultSite> site_of(const Case& c, const Finding& finding) const {
    if (!has_fault_site(finding.kind)) return std::nullopt;
    Rubric rubric = saved_.rubric;
    if (!c.large) rubric.limits = judge_.quick_limits(c);
    DebugRun debug(backends_, saved_.lab, rubric, saved_.source, c);
    const LineTable table = line_table_of(saved_.source);
    std::optional<FaultSite> site = find_fault_site(debug, numbered(finding, table));
    if (site) {
      const auto [file, line] = table.place_of(site->earlier_stray_line);
      site->earlier_stray_file = file;
      site->earlier_stray_line = line;
    }
    return site;
  }

  Occurrence occurrence(const Case& c, const Result& result, const Finding& finding) const {
    return {c, result, finding, site_of(c, finding)};
  }

  /// Runs the case at its own size. If no reported finding shows again, any other finding is followed instead.
  std::optional<Occurrence> rerun(const ReproTarget& target, Reproduction& out) const {
    out.result = run_in_full(target.c);
    out.status = target.findings.empty() ? RerunStatus::nothing_reported : RerunStatus::not_reproduced;
    for (const Finding& reported : target.findings) {
      const std::optional<Finding> again = find_again(reported, out.result);
      if (!again) continue;
      out.reported = reported;
      out.status = RerunStatus::reproduced;
      return occurrence(target.c, out.result, *again);
    }
    if (out.result.findings.empty()) return std::nullopt;
    return occurrence(target.c, out.result, out.result.findings[0]);
  }

  /// Looks for a GPU's error in a sample of its large case. An error of any kind there may well be its cause.
  std::optional<Occurrence> search_in_sample(const ReproTarget& target, Reproduction& out) {
    const Result result = run_in_full(target.c);
    ++sizes_tried_;
    if (!has_error(result.findings)) return std::nullopt;
    const std::optional<Finding> alike = out.reported ? error_of_kind(out.reported->kind, result) : std::nullopt;
    out.status = alike ? RerunStatus::similar_in_simulator : RerunStatus::other_in_simulator;
    return occurrence(target.c, result, alike.value_or(result.findings[0]));
  }

  /// Looks for a GPU's error in the simulator. An error that a large case's sample misses often needs just one long
  /// extent, which the simulator can afford to run whole.
  std::optional<Occurrence> search_in_simulator(const ReproTarget& target, Reproduction& out) {
    out.result = judge_.not_run(target.c);
    out.status = RerunStatus::needs_gpu;
    if (std::optional<Occurrence> sampled = target.c.large ? search_in_sample(target, out) : std::nullopt)
      return sampled;
    if (!out.reported || is_limit(*out.reported)) return std::nullopt;
    const Function& function = function_of(saved_.lab, target.c);
    const std::vector<std::size_t> axes = reducible_axes(function);
    std::vector<Values> choices;
    for (const std::size_t kept : axes) {
      Values values = target.c.values;
      for (const std::size_t axis : axes) {
        const double cap = axis == function.steps ? kFewSteps : kShortExtent;
        if (axis != kept) values[axis] = std::min(values[axis], cap);
      }
      if (values != target.c.values && std::ranges::count(choices, values) == 0) choices.push_back(values);
    }
    choices.push_back(target.c.values);
    for (const Values& values : choices) {
      Case c = judge_.resized(target.c, values);
      if (is_beyond_simulator(saved_.lab, c) || mistake_in(function, values, c.start)) continue;
      c.large = false;
      const Result result = run_quickly(c);
      if (const std::optional<Finding> alike = error_of_kind(out.reported->kind, result)) {
        out.status = RerunStatus::similar_in_simulator;
        return occurrence(c, result, *alike);
      }
    }
    return std::nullopt;
  }

  /// compute-sanitizer misses a race within one warp, and any invalid access after a kernel's first. If it would miss
  /// `start`, this looks for another finding of the same kind, or for a larger case, that it would see.
  Occurrence variant_for_sanitizer(const Occurrence& start) {
    if (!start.site || start.is_seen_by_sanitizer() || start.finding.severity != Severity::error) return start;
    for (const Finding& other : start.result.findings) {
      if (other.kind != start.finding.kind || same_cause(other, start.finding)) continue;
      if (Occurrence sibling = occurrence(start.c, start.result, other); sibling.is_seen_by_sanitizer()) return sibling;
    }
    if (start.finding.kind != FindingKind::race || start.site->memory != MemoryKind::shared) return start;
    for (const Case& listed : saved_.rubric.cases) {
      if (listed.function != start.c.function) continue;
      const Case c = judge_.resized(start.c, listed.sim_values);
      const Function& function = function_of(saved_.lab, c);
      if (function.work_items(c.values) > kMostItemsToGrow || mistake_in(function, c.values, c.start) ||
          is_out_of_tries())
        continue;
      const std::optional<Occurrence> larger = occurrence_like(start, c, run_quickly(c));
      if (larger && larger->is_seen_by_sanitizer()) return *larger;
    }
    return start;
  }

  /// The finding of `start` as `result` shows it, unless `result` has a new kind of error that could have caused it.
  std::optional<Finding> finding_like(const Occurrence& start, const Result& result) const {
    const std::optional<Finding> again = find_again(start.finding, result);
    if (!again || !find_again(first_, result)) return std::nullopt;
    const bool new_cause = std::ranges::any_of(result.findings, [&](const Finding& finding) {
      const bool could_cause_it =
          rank_in(kFixOrder, finding.kind) < rank_in(kFixOrder, again->kind) || is_limit(finding);
      return finding.severity == Severity::error && could_cause_it && !error_of_kind(finding.kind, start.result);
    });
    return new_cause ? std::nullopt : again;
  }

  /// The same with its site, unless this case hides from compute-sanitizer a finding that it could see in `start`.
  std::optional<Occurrence> occurrence_like(const Occurrence& start, const Case& c, const Result& result) const {
    const std::optional<Finding> again = finding_like(start, result);
    if (!again) return std::nullopt;
    Occurrence seen = occurrence(c, result, *again);
    return start.is_seen_by_sanitizer() && !seen.is_seen_by_sanitizer() ? std::nullopt : std::optional(std::move(seen));
  }

  Occurrence reduced(const Occurrence& start) {
    const Function& function = function_of(saved_.lab, start.c);
    const Values values = reduce_size(function, start.c.values, [&](const Values& tried) {
      const Case c = judge_.resized(start.c, tried);
      if (is_out_of_tries() || mistake_in(function, tried, c.start)) return false;
      const Result result = run_quickly(c);
      // Finding the site takes more runs, and here it only tells whether compute-sanitizer still sees the finding.
      return start.is_seen_by_sanitizer() ? occurrence_like(start, c, result).has_value()
                                          : finding_like(start, result).has_value();
    });
    if (values == start.c.values) return start;
    // Under the quick limits slow code looks like a hang, so the final case is confirmed under the rubric's limits.
    const Case c = judge_.resized(start.c, values);
    return occurrence_like(start, c, run_in_full(c)).value_or(start);
  }

  Backends& backends_;
  const SavedResult& saved_;
  SingleCaseJudge judge_;
  const std::function<void(const std::string&)>& progress_;
  Finding first_;  ///< the finding of the first rerun; every accepted case must show it, even if another is followed
  int sizes_tried_ = 0, hangs_ = 0;
};

}  // namespace

ReproTarget choose_target(const SavedResult& saved, const std::string& case_name) {
  const std::vector<Case>& cases = saved.rubric.cases;
  const std::string name =
      !case_name.empty() || saved.result.findings.empty() ? case_name : saved.result.findings[0].case_name;
  const auto named = std::ranges::find(cases, name, &Case::name);
  if (!name.empty() && named == cases.end()) {
    std::vector<std::string> names(cases.size());
    std::ranges::transform(cases, names.begin(), &Case::name);
    throw SetupError("there is no case `" + name + "`" + suggestion(name, names));
  }
  ReproTarget target{name.empty() ? default_case(saved) : *named};
  const auto reported = std::ranges::find(saved.result.cases, target.c.name, &CaseResult::name);
  const bool was_run = reported != saved.result.cases.end();
  target.on_gpu = was_run && is_judged_by_gpu(*reported);
  if (!target.on_gpu) target.c.values = target.c.sim_values;

  for (const Finding& finding : saved.result.findings) {
    if (finding.case_name == target.c.name || finding.case_name.empty()) target.findings.push_back(finding);
  }
  if (case_name.empty()) {
    target.findings.resize(std::min<std::size_t>(target.findings.size(), 1));
  } else if (was_run && reported->verdict == Verdict::fail) {
    // A finding names only the smallest case that shows it, so any finding of the same function may be why this case
    // failed.
    std::ranges::copy_if(saved.result.findings, std::back_inserter(target.findings), [&](const Finding& finding) {
      const auto its_case = std::ranges::find(cases, finding.case_name, &Case::name);
      return its_case == cases.end() || its_case->function == target.c.function;
    });
  }
  return target;
}

Reproduction reproduce(Backends& backends, const SavedResult& saved, const ReproTarget& target,
                       const std::function<void(const std::string&)>& progress) {
  return Reproducer(backends, saved, progress).follow(target);
}

}  // namespace gridmark
