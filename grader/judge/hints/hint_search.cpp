#include "judge/hints/hint_search.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "judge/causes/suspects.h"
#include "judge/hints/candidates.h"
#include "support/parallel.h"

namespace gridmark {
namespace {

using Clock = std::chrono::steady_clock;

/// The first batch is small, since the likeliest edits are often right. A batch's fixed cost is that of about 100
/// variants.
constexpr std::size_t kFirstBatch = 30, kLaterBatch = 180;
constexpr std::size_t kFailingScreens = 8, kPassingScreens = 4;
/// The share of the time after which no further batch is started, since the last edit must still be proved.
constexpr double kSearchShare = 0.8;

const CaseRun* failed_run(const Case& c, const Evidence& evidence) {
  const CaseRun* run = evidence.find(c.name, Backend::sim);
  return !c.hidden && run != nullptr && has_error(run->findings) ? run : nullptr;
}

std::vector<SeenFinding> visible_errors(const Rubric& rubric, const Evidence& evidence, std::size_t function) {
  std::vector<SeenFinding> errors;
  for (const Case& c : rubric.cases) {
    const CaseRun* run = c.function == function ? failed_run(c, evidence) : nullptr;
    for (const Finding& finding : run != nullptr ? run->findings : std::vector<Finding>()) {
      const auto known = std::ranges::find_if(errors, [&](const SeenFinding& seen) {
        return same_cause(seen.finding, finding) && seen.finding.symptom == finding.symptom;
      });
      (known != errors.end() ? *known : errors.emplace_back(SeenFinding{finding, {}, function})).cases.insert(c.name);
    }
  }
  attribute_causes(evidence.suspects, errors);
  return errors;
}

/// Takes some of the cases, spread from the smallest to the largest.
void add_spread(const std::vector<Case>& cases, std::size_t most, std::vector<Case>& chosen) {
  const std::size_t count = std::min(most, cases.size());
  for (std::size_t i = 0; i < count; ++i) chosen.push_back(cases[i * cases.size() / count]);
}

std::vector<Case> screening_cases(const Rubric& rubric, const Evidence& evidence, std::size_t function) {
  std::vector<Case> failing, passing, chosen;
  for (const Case& c : rubric.cases) {
    if (!c.hidden && !c.large && c.function == function)
      (failed_run(c, evidence) != nullptr ? failing : passing).push_back(c);
  }
  add_spread(failing, kFailingScreens, chosen);
  add_spread(passing, kPassingScreens, chosen);
  return chosen;
}

class HintSearch {
 public:
  HintSearch(const Judge& judge, const Source& source, const Evidence& evidence, std::size_t function)
      : judge_(judge),
        source_(source),
        deadline_(Clock::now() + std::chrono::milliseconds(static_cast<std::int64_t>(
                                     1000 * kSearchShare * judge.rubric.limits.hint_seconds))),
        program_(source, {entry_names(judge.lab)[function]}),
        edits_(hints::candidate_edits(source, program_, judge.lab.functions[function],
                                      visible_errors(judge.rubric, evidence, function))),
        screens_(screening_cases(judge.rubric, evidence, function)),
        best_(edits_.size()) {}

  std::optional<Hint> run(int threads) {
    std::vector<std::size_t> starts{0};
    const std::size_t most =
        std::clamp<std::size_t>(kMostVariantLines / (1 + std::ranges::count(program_.text(), '\n')), 1, kLaterBatch);
    while (starts.back() < edits_.size())
      starts.push_back(
          std::min(edits_.size(), starts.back() + (starts.size() == 1 ? std::min(most, kFirstBatch) : most)));
    parallel_for(starts.size() - 1, threads, [&](std::size_t batch) { try_batch(starts[batch], starts[batch + 1]); });
    return best_ < edits_.size() ? std::optional(hints::hint_of(source_, program_, edits_[best_])) : std::nullopt;
  }

 private:
  void try_batch(std::size_t first, std::size_t end) {
    const auto is_wanted = [&](std::size_t edit) { return edit < best_ && Clock::now() < deadline_; };
    if (!is_wanted(first)) return;
    std::vector<Source> variants;
    for (std::size_t i = first; i < end; ++i) variants.push_back(hints::edited(source_, program_, edits_[i]));
    const Judge::Variants built = judge_.build_variants(variants, screens_);
    for (std::size_t next = 0; next < variants.size() && (next == 0 ? first < best_ : is_wanted(first + next));
         ++next) {
      next = judge_.first_unrefuted(built, next);
      if (next >= variants.size() || first + next > best_ || !judge_.passes_visible_cases(variants[next])) continue;
      const std::lock_guard lock(mutex_);
      best_ = std::min(best_.load(), first + next);
    }
  }

  const Judge& judge_;
  const Source& source_;
  const Clock::time_point deadline_;
  const causes::Program program_;
  const std::vector<hints::Edit> edits_;
  const std::vector<Case> screens_;
  std::mutex mutex_;
  std::atomic<std::size_t> best_;  ///< the first edit that is known to work
};

}  // namespace

bool can_seek_hint(const Rubric& rubric, const Evidence& evidence) {
  const auto is_forbidden = [](const CaseRun& run) { return has_kind(run.findings, FindingKind::forbidden); };
  return std::ranges::any_of(rubric.cases, [&](const Case& c) { return failed_run(c, evidence) != nullptr; }) &&
         std::ranges::none_of(evidence.runs, is_forbidden);
}

void seek_hint(const Judge& judge, const Source& source, int threads, Evidence& evidence) {
  if (evidence.hint_sought || !can_seek_hint(judge.rubric, evidence)) return;
  const Case& first =
      *std::ranges::find_if(judge.rubric.cases, [&](const Case& c) { return failed_run(c, evidence) != nullptr; });
  evidence.hint_sought = true;
  try {
    evidence.hint = HintSearch(judge, source, evidence, first.function).run(threads);
  } catch (const std::exception&) {
    evidence.hint.reset();
  }
}

}  // namespace gridmark
