#include "report/rubric_validation.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/phrases.h"

namespace gridmark {
namespace {

/// How far a ratio to the reference may move from one grading to the next, at the least.
constexpr double kLeastNoise = 0.02;
/// A threshold is safe if the lab's solution clears it by this many times the noise.
constexpr double kMargins = 2;

Proof::State state_of(bool holds) { return holds ? Proof::State::ok : Proof::State::failed; }

std::string summary(const Result& result) {
  std::string text = fmt::format("{}, {}", name_of(result.verdict), score_text(result));
  if (!result.internal_errors.empty()) return text + ": " + result.internal_errors.front();
  return result.findings.empty() ? text : text + ": " + result.findings.front().message;
}

const CriterionResult* first_short(const Result& result, auto counts) {
  const auto found = std::ranges::find_if(result.criteria, [&](const CriterionResult& criterion) {
    return !criterion.extra && counts(criterion) && criterion.status != CriterionStatus::earned &&
           criterion.status != CriterionStatus::not_measured;
  });
  return found == result.criteria.end() ? nullptr : &*found;
}

Proof full_marks(const char* who, const Result& result) {
  const CriterionResult* missed = first_short(result, [](const CriterionResult&) { return true; });
  const bool clean = result.verdict == Verdict::pass && result.findings.empty();
  return {state_of(clean && missed == nullptr), fmt::format("the {} earns full marks, with no finding", who),
          clean && missed != nullptr ? missed->id + ": " + missed->detail : summary(result)};
}

void prove_baseline(const Result& result, bool has_technique, std::vector<Proof>& proofs) {
  proofs.push_back({state_of(result.verdict == Verdict::pass), "the baseline is right", summary(result)});
  const auto is_technique = [](const CriterionResult& criterion) { return criterion.kind == CriterionKind::technique; };
  if (has_technique || std::ranges::none_of(result.criteria, is_technique)) return;
  const CriterionResult* missed = first_short(result, is_technique);
  proofs.push_back({state_of(missed != nullptr), "the baseline misses technique points",
                    missed != nullptr ? missed->id + ": " + missed->detail : "it earns them all"});
}

Proof reachable(const char* who, const Result& result, const CriterionResult& criterion) {
  Proof proof{.claim = fmt::format("`{}` is within the {}'s reach, beyond the noise", criterion.id, who),
              .detail = criterion.detail};
  if (criterion.status == CriterionStatus::not_measured) {
    if (result.backend == Backend::gpu) proof.state = Proof::State::failed;
    return proof;
  }
  proof.state = state_of(criterion.status == CriterionStatus::earned);
  double least_room = 0;
  for (const Measurement& measurement : criterion.measurements) {
    const Timing& timing = *std::ranges::find(result.cases, measurement.case_name, &CaseResult::name)->timing;
    const double noise = std::max(kLeastNoise, timing.submission.spread + timing.reference.spread);
    const double room = measurement.value / (measurement.requirement.full * (1 + kMargins * noise));
    if (room < 1) proof.state = Proof::State::failed;
    if (least_room != 0 && room >= least_room) continue;
    least_room = room;
    proof.detail = fmt::format("{:.2f} against {:g} on {}, with noise of {:.1f}%", measurement.value,
                               measurement.requirement.full, measurement.case_name, 100 * noise);
  }
  return proof;
}

void prove_speed(const char* who, const Result& result, bool extra, std::vector<Proof>& proofs) {
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.kind == CriterionKind::speed && criterion.extra == extra)
      proofs.push_back(reachable(who, result, criterion));
  }
}

}  // namespace

std::vector<Proof> validate(const SolutionResults& results, bool baseline_has_technique) {
  std::vector<Proof> proofs;
  if (results.reference) {
    proofs.push_back(full_marks("reference", *results.reference));
    prove_speed("reference", *results.reference, false, proofs);
  } else {
    proofs.push_back({Proof::State::failed, "the lab has a reference", "reference.cu is missing"});
  }
  if (const std::optional<Result>& stub = results.stub) {
    const bool builds = !stub->findings.empty() && !stub->findings.front().case_name.empty();
    proofs.push_back({state_of(builds && stub->verdict == Verdict::fail && stub->score == 0.0),
                      "the stub builds, fails and scores 0", builds && stub->score == 0.0 ? "" : summary(*stub)});
  }
  if (results.baseline) prove_baseline(*results.baseline, baseline_has_technique, proofs);
  if (results.tuned) {
    proofs.push_back(full_marks("tuned solution", *results.tuned));
    prove_speed("tuned solution", *results.tuned, true, proofs);
  }
  return proofs;
}

}  // namespace gridmark
