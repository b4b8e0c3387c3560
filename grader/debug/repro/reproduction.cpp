#include "debug/repro/reproduction.h"

#include <algorithm>

#include "debug/repro/reduce.h"
#include "debug/repro/rerun.h"
#include "debug/repro/sanitizer.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kMostSizes = 400;
constexpr int kMostHangs = 6;
/// Of a rubric's case that may replace a smaller one, so that compute-sanitizer has something to see.
constexpr double kMostItemsToGrow = 2e5;
/// What stands in for the other extents, and for the steps, while one extent of a large case is tried in the simulator.
constexpr double kStandInExtent = 33, kStandInSteps = 3;

bool is_limit(FindingKind kind) { return kind == FindingKind::timeout || kind == FindingKind::resource_limit; }

/// A limit is reached on whichever line happens to be running.
bool recurs(const Finding& before, const Finding& now) {
  return now.severity <= before.severity && (is_limit(before.kind) ? now.kind == before.kind : same_cause(before, now));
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

/// A case that the simulator runs goes on to the GPU only if the simulator found no error in it.
bool failed_on_gpu(const CaseResult& c) {
  return c.on_gpu == Outcome::wrong || c.on_gpu == Outcome::hung || c.on_gpu == Outcome::unjudged;
}

/// With no finding to follow: a case that gridmark could not judge, or else the largest that students see.
const Case& default_case(const SavedResult& saved) {
  const std::vector<Case>& cases = saved.rubric.cases;
  if (!saved.result.findings.empty()) return cases.front();
  for (const CaseResult& reported : saved.result.cases) {
    const auto c = std::ranges::find(cases, reported.name, &Case::name);
    if (reported.status == Verdict::unjudged && c != cases.end()) return *c;
  }
  return *std::ranges::max_element(
      cases, {}, [&](const Case& c) { return c.large || c.hidden ? 0 : saved.lab.work_items(c.sim_values); });
}

/// One case, and the finding that is followed in it.
struct Sighting {
  Case c;
  Result result;
  Finding finding;
  std::optional<FaultSite> site;

  bool is_visible() const { return sanitizer_sees(finding, site); }
};

class Investigation {
 public:
  Investigation(Backends& backends, const SavedResult& saved, const std::function<void(const std::string&)>& progress)
      : backends_(backends), saved_(saved), rerunner_(backends, saved), progress_(progress) {}

  Reproduction follow(const Lead& lead) {
    Reproduction out{.original = lead.c, .smallest = lead.c};
    if (!lead.findings.empty()) out.reported = lead.findings[0];
    const bool needs_gpu = (lead.on_gpu && !backends_.card()) || !rerunner_.can_run(lead.c);
    std::optional<Sighting> start = needs_gpu ? stand_in(lead, out) : rerun(lead, out);
    out.sizes_tried = sizes_tried_;
    if (!start) return out;

    Sighting smallest = *start;
    first_ = start->finding;
    if (!first_.case_name.empty()) smallest = shrunk(made_visible(*start));
    out.switched = !recurs(first_, smallest.finding);
    out.smallest = smallest.c;
    out.result = smallest.result;
    out.finding = smallest.finding;
    // A few elements say less about the cause than the whole pattern did.
    if (is_telling(first_.symptom) && smallest.finding.symptom != first_.symptom) out.finding->help = first_.help;
    out.site = smallest.site;
    out.sizes_tried = sizes_tried_;
    out.cut_short = is_spent();
    return out;
  }

 private:
  bool is_spent() const { return sizes_tried_ >= kMostSizes || hangs_ >= kMostHangs; }

  Result run_in_full(const Case& c) const {
    progress_(c.name);
    return rerunner_.run(c, saved_.rubric.limits);
  }

  Result run_quickly(const Case& c) {
    progress_(c.name);
    Result result = rerunner_.run(c, rerunner_.quick_limits(c));
    ++sizes_tried_;
    const auto hung = [](const CaseResult& r) {
      return r.in_simulator == Outcome::hung || r.on_gpu == Outcome::hung || r.on_gpu == Outcome::too_slow;
    };
    hangs_ += std::ranges::any_of(result.cases, hung) ? 1 : 0;
    return result;
  }

  std::optional<FaultSite> witness_of(const Case& c, const Finding& finding) const {
    if (c.large || !has_fault_site(finding.kind)) return std::nullopt;
    Rubric rubric = saved_.rubric;
    rubric.limits = rerunner_.quick_limits(c);
    DebugRun debug(backends_, saved_.lab, rubric, saved_.source);
    return find_fault_site(debug, saved_.lab, c, finding);
  }

  Sighting sighting(const Case& c, const Result& result, const Finding& finding) const {
    return {c, result, finding, witness_of(c, finding)};
  }

  /// A rerun that shows something else than was reported is still worth following.
  std::optional<Sighting> rerun(const Lead& lead, Reproduction& out) const {
    out.result = run_in_full(lead.c);
    out.recurrence = lead.findings.empty() ? Recurrence::no_failure : Recurrence::gone;
    for (const Finding& reported : lead.findings) {
      const std::optional<Finding> again = find_again(reported, out.result);
      if (!again) continue;
      out.reported = reported;
      out.recurrence = Recurrence::came_back;
      return sighting(lead.c, out.result, *again);
    }
    if (out.result.findings.empty()) return std::nullopt;
    return sighting(lead.c, out.result, out.result.findings[0]);
  }

  /// What fails only at a large size often needs only one long extent, which the simulator can afford.
  std::optional<Sighting> stand_in(const Lead& lead, Reproduction& out) {
    out.result = rerunner_.not_run(lead.c);
    out.recurrence = Recurrence::needs_gpu;
    if (!out.reported || is_limit(out.reported->kind)) return std::nullopt;
    const std::vector<std::size_t> axes = shrinkable_axes(saved_.lab);
    std::vector<Values> choices;
    for (const std::size_t kept : axes) {
      Values values = lead.c.values;
      for (const std::size_t axis : axes) {
        const double cap = axis == saved_.lab.steps ? kStandInSteps : kStandInExtent;
        if (axis != kept) values[axis] = std::min(values[axis], cap);
      }
      if (values != lead.c.values && std::ranges::count(choices, values) == 0) choices.push_back(values);
    }
    choices.push_back(lead.c.values);
    for (const Values& values : choices) {
      const Case c = rerunner_.resized(lead.c, values);
      if (c.large) continue;
      const Result result = run_quickly(c);
      if (const std::optional<Finding> alike = error_of_kind(out.reported->kind, result)) {
        out.recurrence = Recurrence::simulated;
        return sighting(c, result, *alike);
      }
    }
    return std::nullopt;
  }

  /// The smallest case of a race may have too few threads to fill two warps, and one stray access may hide behind
  /// another. Then a larger case, or another finding of the same kind, is the one to show on a GPU.
  Sighting made_visible(const Sighting& start) {
    if (!start.site || start.is_visible() || start.finding.severity != Severity::error) return start;
    for (const Finding& other : start.result.findings) {
      if (other.kind != start.finding.kind || same_cause(other, start.finding)) continue;
      if (Sighting sibling = sighting(start.c, start.result, other); sibling.is_visible()) return sibling;
    }
    if (start.finding.kind != FindingKind::race || start.site->memory != Memory::shared) return start;
    for (const Case& listed : saved_.rubric.cases) {
      const Case c = rerunner_.resized(start.c, listed.sim_values);
      if (saved_.lab.work_items(c.values) > kMostItemsToGrow || is_spent()) continue;
      const std::optional<Sighting> larger = sighting_like(start, c, run_quickly(c));
      if (larger && larger->is_visible()) return *larger;
    }
    return start;
  }

  /// The same cause, with no new kind of error that could be the true cause at this size, and still
  /// visible to compute-sanitizer if it was.
  std::optional<Sighting> sighting_like(const Sighting& start, const Case& c, const Result& result) const {
    const std::optional<Finding> again = find_again(start.finding, result);
    if (!again || !find_again(first_, result)) return std::nullopt;
    const bool new_cause = std::ranges::any_of(result.findings, [&](const Finding& finding) {
      return finding.severity == Severity::error && (finding.kind < again->kind || is_limit(finding.kind)) &&
             !error_of_kind(finding.kind, start.result);
    });
    if (new_cause) return std::nullopt;
    Sighting seen = sighting(c, result, *again);
    return start.is_visible() && !seen.is_visible() ? std::nullopt : std::optional(std::move(seen));
  }

  Sighting shrunk(const Sighting& start) {
    const Values values = shrink(saved_.lab, start.c.values, [&](const Values& tried) {
      const Case c = rerunner_.resized(start.c, tried);
      return !is_spent() && rerunner_.can_run(c) && sighting_like(start, c, run_quickly(c));
    });
    if (values == start.c.values) return start;
    // Under quick limits, code that is only slow looks like a hang.
    const Case c = rerunner_.resized(start.c, values);
    return sighting_like(start, c, run_in_full(c)).value_or(start);
  }

  Backends& backends_;
  const SavedResult& saved_;
  Rerunner rerunner_;
  const std::function<void(const std::string&)>& progress_;
  Finding first_;  ///< stays in every case that is accepted, even where another is followed
  int sizes_tried_ = 0, hangs_ = 0;
};

}  // namespace

Lead choose_lead(const SavedResult& saved, const std::string& case_name) {
  const std::vector<Case>& cases = saved.rubric.cases;
  const std::string name =
      !case_name.empty() || saved.result.findings.empty() ? case_name : saved.result.findings[0].case_name;
  const auto named = std::ranges::find(cases, name, &Case::name);
  if (!name.empty() && named == cases.end()) {
    std::vector<std::string> names(cases.size());
    std::ranges::transform(cases, names.begin(), &Case::name);
    throw SetupError("there is no case `" + name + "`" + suggestion(name, names));
  }
  Lead lead{name.empty() ? default_case(saved) : *named};
  const auto reported = std::ranges::find(saved.result.cases, lead.c.name, &CaseResult::name);
  const bool was_run = reported != saved.result.cases.end();
  lead.on_gpu = lead.c.large || (was_run && failed_on_gpu(*reported));
  if (!lead.on_gpu) lead.c.values = lead.c.sim_values;

  // A finding names only the smallest case that shows it.
  for (const Finding& finding : saved.result.findings) {
    if (finding.case_name == lead.c.name || finding.case_name.empty()) lead.findings.push_back(finding);
  }
  if (case_name.empty()) {
    lead.findings.resize(std::min<std::size_t>(lead.findings.size(), 1));
  } else if (was_run && reported->status == Verdict::fail) {
    lead.findings.insert(lead.findings.end(), saved.result.findings.begin(), saved.result.findings.end());
  }
  return lead;
}

Reproduction reproduce(Backends& backends, const SavedResult& saved, const Lead& lead,
                       const std::function<void(const std::string&)>& progress) {
  return Investigation(backends, saved, progress).follow(lead);
}

}  // namespace gridmark
