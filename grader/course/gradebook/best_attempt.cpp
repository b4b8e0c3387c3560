#include "course/gradebook/best_attempt.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridmark {
namespace {

/// What an attempt is worth after its late penalty.
struct Worth {
  std::optional<double> sure;    ///< nothing if it is unjudged, or late by an unknown time
  double at_most = 0;            ///< once all that is open about it has been settled
  std::optional<int> slip_days;  ///< nothing if it is late by an unknown time
};

bool is_set_by_staff(const Candidate& candidate) {
  return std::ranges::any_of(candidate.adjustments, [](const Adjustment& adjustment) {
    return adjustment.action == Action::override || adjustment.action == Action::excuse;
  });
}

int usable_slip_days(const Candidate& candidate, const LabRules& rules, int left) {
  return candidate.is_stub || is_set_by_staff(candidate) ? 0 : std::min(left, rules.most_slip_days);
}

Worth worth_of(const Candidate& candidate, const LabRules& rules, int left) {
  const RawGrade& raw = candidate.raw;
  const Lateness late = is_set_by_staff(candidate) ? Lateness{0}
                                                   : adjusted_lateness(raw.arrival, rules.rubric, candidate.adjustments,
                                                                       usable_slip_days(candidate, rules, left));
  const auto after_penalty = [&](double score) {
    const auto points = std::ranges::find(candidate.adjustments, Action::points, &Adjustment::action);
    if (points != candidate.adjustments.end()) score = std::max(0.0, score + points->number);
    return in_hundredths(late.days > 0 ? apply_late_penalty(score, *late.days - late.slip_days, *rules.rubric.late)
                                       : score);
  };
  Worth worth{.at_most = after_penalty(raw.score ? *raw.score + std::max(0.0, rules.maximum - raw.max_score)
                                                 : rules.maximum + rules.extra_points)};
  if (late.days) worth.slip_days = late.slip_days;
  if (late.days && raw.score) worth.sure = after_penalty(*raw.score);
  return worth;
}

bool is_worth_more(const Worth& a, const Worth& b) {
  return a.sure != b.sure ? a.sure > b.sure : a.sure && a.slip_days < b.slip_days;
}

std::string why_open(const Candidate& candidate, const Worth& worth) {
  if (!candidate.raw.score) return "is unjudged";
  return worth.sure ? "was only partly measured" : "is late by an unknown time";
}

/// The choice for a student who has exactly `left` slip days. Adds to `after` what they may then have left.
ChosenAttempt choose_with(int left, const std::vector<Candidate>& candidates, const LabRules& rules,
                          SlipBalance& after) {
  std::vector<Worth> worths;
  worths.reserve(candidates.size());
  for (const Candidate& candidate : candidates) worths.push_back(worth_of(candidate, rules, left));
  const auto best = static_cast<std::size_t>(std::ranges::min_element(worths, is_worth_more) - worths.begin());
  const Candidate& winner = candidates[best];
  ChosenAttempt chosen{best, final_grade(winner.raw, rules.rubric, winner.adjustments, rules.maximum,
                                         usable_slip_days(winner, rules, left))};
  std::vector<std::string>& notes = chosen.grade.notes;
  if (candidates.size() > 1 && worths[best].sure && !is_set_by_staff(winner)) {
    notes.insert(notes.begin(), rules.best_counts
                                    ? fmt::format("the best of {} attempts is {}", candidates.size(), winner.name)
                                    : "the same file came more than once, and counts as " + winner.name);
  }

  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Worth& worth = worths[i];
    const bool may_count = i == best || worth.at_most > worths[best].sure;
    for (int days = 0; may_count && days <= usable_slip_days(candidates[i], rules, left); ++days) {
      if (worth.slip_days.value_or(days) == days) after.insert(left - days);
    }
    if (i == best || worth.sure == worth.at_most || is_set_by_staff(winner)) continue;
    if (!may_count && !rules.best_counts) continue;
    const std::string open = candidates[i].name + " " + why_open(candidates[i], worth);
    notes.push_back(open + (may_count ? ", and may score more; the staff will look at it" : ", but cannot score more"));
    if (may_count && chosen.hold.empty()) chosen.hold = "has an attempt that may score more: " + open;
  }
  return chosen;
}

}  // namespace

ChosenAttempt choose_attempt(const std::vector<Candidate>& candidates, const LabRules& rules, SlipBalance& balance) {
  SlipBalance after;
  std::vector<ChosenAttempt> choices;
  choices.reserve(balance.size());
  for (const int left : balance) choices.push_back(choose_with(left, candidates, rules, after));
  balance = after;
  ChosenAttempt chosen = choices.back();
  const auto differs = [&](const ChosenAttempt& other) { return other.grade.score != chosen.grade.score; };
  if (chosen.grade.score && std::ranges::any_of(choices, differs)) {
    chosen.grade.score.reset();
    chosen.grade.notes = {"waiting for an earlier lab, which decides how many slip days are left"};
    chosen.grade.late = {.doubt = "it is late, and its slip days depend on an earlier lab that is not settled"};
  }
  return chosen;
}

std::string balance_text(const SlipBalance& balance) {
  return balance.size() == 1 ? std::to_string(*balance.begin())
                             : fmt::format("{} to {}", *balance.begin(), *balance.rbegin());
}

}  // namespace gridmark
