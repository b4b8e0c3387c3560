#include "judge/diagnose/across_cases.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "judge/diagnose/size_pattern.h"

namespace gridmark {
namespace {

/// Up to this many cells, a larger picture is preferred to a smaller one.
constexpr int kEnoughCells = 400;

struct Occurrence {
  const Case* c;
  const Finding* finding;
};

/// The cases that show one finding, smallest first, and the sizes of the visible small cases that have no error.
struct Tally {
  std::vector<Occurrence> occurrences;
  std::vector<const Case*> clean;
};

Tally tally(const Rubric& rubric, const Evidence& evidence, const Finding& cause) {
  Tally tally;
  const auto is_same = [&](const Finding& other) {
    return other.severity == cause.severity && same_cause(other, cause);
  };
  for (const Case& c : rubric.cases) {
    const CaseRun* run = evidence.find(c.name, Backend::sim);
    if (c.large && (run == nullptr || std::ranges::none_of(run->findings, is_same)))
      run = evidence.find(c.name, Backend::gpu);
    if (run == nullptr) continue;
    const auto same = std::ranges::find_if(run->findings, is_same);
    if (same != run->findings.end()) {
      tally.occurrences.push_back({&c, &*same});
    } else if (run->outcome == Outcome::right && !run->trivial && !has_error(run->findings) && !c.large && !c.hidden) {
      tally.clean.push_back(&c);
    }
  }
  return tally;
}

/// The commonest specific symptom, unless "everywhere" and "scattered" are over three times as common.
Symptom prevalent(const std::vector<Occurrence>& occurrences) {
  using enum Symptom;
  // Of two symptoms that are equally common, the earlier one here wins.
  constexpr std::array kByPriority{none,
                                   follows,
                                   everywhere,
                                   scattered,
                                   nothing_written,
                                   grid_rounded_down,
                                   grid_too_small,
                                   grid_swapped,
                                   halo_counted,
                                   guard_too_tight,
                                   only_diagonal,
                                   head_unwritten,
                                   gaps_unwritten,
                                   border_changed,
                                   beside_border,
                                   on_seams,
                                   in_last_tiles,
                                   transposed,
                                   shifted,
                                   scaled,
                                   filtered,
                                   steps_behind,
                                   steps_ahead,
                                   rounding,
                                   not_a_number,
                                   diagonal_unwritten,
                                   whole_numbers,
                                   all_zero,
                                   one_step_only,
                                   partly_copied};
  static_assert(kByPriority.size() == enum_names(none).size());
  const auto count = [&](Symptom symptom) {
    return std::ranges::count(occurrences, symptom, [](const Occurrence& o) { return o.finding->symptom; });
  };
  return std::ranges::max(kByPriority, {}, [&](Symptom symptom) {
    const bool is_specific = is_telling(symptom) && 3 * count(symptom) >= count(everywhere) + count(scattered);
    // A small case also shows these two when the mistake is another.
    const bool is_exact = !is_one_of(symptom, {nothing_written, all_zero});
    return std::tuple(count(symptom) > 0, is_specific, is_specific && is_exact,
                      symptom == everywhere || symptom == scattered, count(symptom));
  });
}

void choose_example(const std::vector<Occurrence>& occurrences, Finding& merged) {
  const Symptom symptom = prevalent(occurrences);
  const auto example = std::ranges::find_if(
      occurrences, [&](const Occurrence& o) { return o.finding->symptom == symptom && !o.finding->is_redacted; });
  if (example == occurrences.end()) return;
  const int cases = merged.cases;
  merged = *example->finding;
  merged.case_name = example->c->name;
  merged.cases = cases;
}

void note_sizes(const Lab& lab, const Tally& tally, Finding& finding) {
  const Case& first = *tally.occurrences.front().c;
  std::vector<Values> failing, passing;
  for (const auto& [c, seen] : tally.occurrences) {
    if (!c->large && !c->hidden && c->function == first.function) failing.push_back(c->sim_values);
  }
  for (const Case* c : tally.clean) {
    if (c->function == first.function) passing.push_back(c->sim_values);
  }
  const bool unexplained = finding.kind == FindingKind::wrong_result && !is_telling(finding.symptom);
  if (tally.occurrences.front().c->large) {
    finding.note = "only the large cases show it";
    if (unexplained)
      finding.help =
          "look for a fixed grid or loop bound, a product that overflows an int, or a path that only large sizes take";
  } else if (const std::optional<SizePattern> pattern = size_pattern(function_of(lab, first), failing, passing);
             pattern && finding.symptom != Symptom::grid_swapped) {
    finding.note = "the only cases that show it are those where " + pattern->condition;
    if (unexplained) finding.help = pattern->advice;
    if (finding.kind == FindingKind::uninitialized_read) finding.help += std::string("; ") + pattern->advice;
  }
  if (const std::string& smallest = tally.occurrences.front().c->name;
      smallest != finding.case_name && !tally.occurrences.front().c->hidden) {
    finding.note += (finding.note.empty() ? "" : "; ") + ("the smallest failing case is " + smallest);
  }
}

/// The run whose picture best shows what is wrong or, if all are right, how the blocks divide the work.
const CaseRun* best_pictured(const Rubric& rubric, const Evidence& evidence) {
  std::vector<Occurrence> wrong;
  for (const Case& c : rubric.cases) {
    const CaseRun* run = evidence.find(c.name, Backend::sim);
    if (run == nullptr) continue;
    const auto finding = std::ranges::find(run->findings, FindingKind::wrong_result, &Finding::kind);
    if (finding != run->findings.end()) wrong.push_back({&c, &*finding});
  }
  const Symptom symptom = wrong.empty() ? Symptom::none : prevalent(wrong);
  const bool lab_is_flat = std::ranges::all_of(
      evidence.runs, [](const CaseRun& run) { return run.pictures.empty() || run.pictures.front().height == 1; });
  const CaseRun* best = nullptr;
  std::tuple<bool, bool, bool, int> best_rank;
  for (const Case& c : rubric.cases) {
    const CaseRun* run = evidence.find(c.name, Backend::sim);
    if (run == nullptr || run->pictures.empty() || (wrong.empty() && !c.start.empty())) continue;
    const auto occurrence = std::ranges::find(wrong, &c, &Occurrence::c);
    const Picture& picture = run->pictures.front();
    const int side = std::min(picture.width, picture.height), area = picture.width * picture.height;
    const std::tuple rank(occurrence != wrong.end(), !c.hidden,
                          occurrence != wrong.end() && occurrence->finding->symptom == symptom,
                          std::min(lab_is_flat ? area : side * side, kEnoughCells));
    if (best != nullptr && rank <= best_rank) continue;
    best = run;
    best_rank = rank;
  }
  return best;
}

}  // namespace

void diagnose_across_cases(const Lab& lab, const Rubric& rubric, const Evidence& evidence,
                           std::vector<Finding>& merged) {
  for (Finding& finding : merged) {
    if (finding.severity != Severity::error) continue;
    const Tally cases = tally(rubric, evidence, finding);
    if (cases.occurrences.empty()) continue;
    if (finding.kind == FindingKind::wrong_result) choose_example(cases.occurrences, finding);
    if (finding.symptom != Symptom::follows && finding.kind != FindingKind::forbidden && rubric.cases.size() > 1)
      note_sizes(lab, cases, finding);
  }
}

void keep_telling_pictures(const Rubric& rubric, Evidence& evidence) {
  const CaseRun* best = best_pictured(rubric, evidence);
  for (CaseRun& run : evidence.runs) {
    const auto c = std::ranges::find(rubric.cases, run.name, &Case::name);
    if (&run != best && c->start.empty()) run.pictures.clear();
  }
  bool has_kept_accesses = false;
  for (auto run = evidence.runs.rbegin(); run != evidence.runs.rend(); ++run) {
    const auto c = std::ranges::find(rubric.cases, run->name, &Case::name);
    if (has_kept_accesses || c->hidden || !c->counted) run->accesses.clear();
    has_kept_accesses = has_kept_accesses || !run->accesses.empty();
  }
}

}  // namespace gridmark
