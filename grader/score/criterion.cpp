#include "score/criterion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "score/case_share.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Whether the simulator's sample of a large case has a fault that this kind of criterion is about.
bool sample_fails(CriterionKind kind, const CaseResult& c) {
  if (!c.sample) return false;
  return kind == CriterionKind::safety ? c.fails_in_simulator
                                       : kind == CriterionKind::correctness && is_wrong(c.in_simulator);
}

bool passes_only_trivial_cases(const Criterion& criterion, const std::vector<CaseResult>& cases) {
  bool any = false;
  for (const std::size_t index : criterion.cases) {
    if (!cases[index].runs_whole || (criterion.kind == CriterionKind::safety && cases[index].sample)) continue;
    if (!cases[index].trivial || cases[index].verdict != Verdict::pass) return false;
    any = true;
  }
  return any;
}

/// That of the least met requirement, if it has one. Of those that are met equally, the first counts.
std::string hint_for(const Criterion& criterion, const std::vector<Measurement>& measurements) {
  const auto credit = [](const Measurement& taken) { return credit_for(taken.requirement, taken.value); };
  const auto least = std::ranges::min_element(measurements, {}, credit);
  const bool has_own = least != measurements.end() && credit(*least) < 1 && !least->requirement.hint.empty();
  return has_own ? least->requirement.hint : criterion.hint;
}

}  // namespace

std::string speed_obstacle(const Evidence& evidence) {
  if (evidence.backend != Backend::gpu) return "needs a GPU";
  return evidence.has_reference ? "" : "needs the reference";
}

CriterionResult score_criterion(const Criterion& criterion, const Lab& lab, const Rubric& rubric,
                                const Evidence& evidence, const std::vector<CaseResult>& cases) {
  CriterionResult result{.id = criterion.id,
                         .title = criterion.title,
                         .kind = criterion.kind,
                         .worth = criterion.points,
                         .extra = criterion.extra,
                         .detail = speed_obstacle(evidence)};
  const bool is_speed = criterion.kind == CriterionKind::speed;
  if (is_speed && !evidence.can_time()) return result;
  if (criterion.cases.empty()) result.detail = "its cases are hidden";
  if (!criterion.stand_in && std::ranges::none_of(criterion.cases, [&](std::size_t i) { return cases[i].runs_whole; }))
    return result;

  std::vector<Share> shares;
  std::size_t unjudged = 0;
  for (const std::size_t index : criterion.cases) {
    Share share = share_of(criterion, lab, rubric, cases, index, result);
    if (share.credit) {
      shares.push_back(std::move(share));
      continue;
    }
    result.detail = share.detail;
    unjudged += share.unjudged ? 1 : 0;
    if (!is_speed) continue;
    shares.clear();
    break;
  }
  if (shares.empty() && !is_speed && passes_only_trivial_cases(criterion, cases)) {
    // The criterion's points are part of the maximum, so they go to any submission that gets a real case right.
    const bool works = std::ranges::any_of(cases, [](const auto& c) { return c.right && !c.trivial; });
    shares.push_back({works ? 1 : 0, result.detail});
  }
  if (shares.empty()) {
    if (unjudged > 0) result.unjudged_points = criterion.points;
    return result;
  }
  if (unjudged > 0) {
    // The unjudged cases' share of the points is set aside for the staff. It is not scaled from the other cases, which
    // may be just the ones that failed.
    const double part = static_cast<double>(unjudged) / static_cast<double>(unjudged + shares.size());
    result.unjudged_points = in_hundredths(criterion.points * part);
    result.worth = in_hundredths(criterion.points - result.unjudged_points);
  }

  double sum = 0;
  for (const Share& share : shares) sum += *share.credit;
  // Samples with faults cost at least what their cases would if every case had a share.
  const auto faulty =
      std::ranges::count_if(criterion.cases, [&](std::size_t i) { return sample_fails(criterion.kind, cases[i]); });
  const double mean = sum / static_cast<double>(shares.size());
  const double credit = std::min(mean, 1 - static_cast<double>(faulty) / static_cast<double>(criterion.cases.size()));
  result.status = credit == 1  ? CriterionStatus::earned
                  : credit > 0 ? CriterionStatus::partial
                               : CriterionStatus::missed;
  // Partial credit is rounded down to hundredths, so that it never shows as full marks.
  result.points = credit == 1 ? result.worth : std::floor(result.worth * credit * 100 + 1e-9) / 100;
  result.detail = criterion.requirements.empty() ? fmt::format("{:.0f} of {} cases", sum, shares.size())
                                                 : std::ranges::min_element(shares, {}, &Share::credit)->detail;
  if (credit < mean) result.detail += ", but " + counted(faulty, "large case") + (faulty == 1 ? " fails" : " fail");
  if (unjudged > 0) result.detail += fmt::format("; {} more could not be judged", unjudged);
  if (credit < 1 && (criterion.requirements.empty() || !result.measurements.empty()))
    result.hint = hint_for(criterion, result.measurements);
  return result;
}

}  // namespace gridmark
