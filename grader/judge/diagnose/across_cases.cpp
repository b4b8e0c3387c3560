#include "judge/diagnose/across_cases.h"

#include <algorithm>
#include <map>

#include "judge/diagnose/size_pattern.h"

namespace gridmark {
namespace {

/// A picture of fewer cells shows too little, if there is a larger one.
constexpr int kEnoughCells = 400;

struct Sighting {
  const Case* c;
  const Finding* finding;
};

/// The cases that show a cause, smallest first, and those that have no error at all.
struct Tally {
  std::vector<Sighting> sightings;
  std::vector<Values> clean;
};

Tally tally(const Rubric& rubric, const Evidence& evidence, const Finding& cause) {
  Tally tally;
  for (const Case& c : rubric.cases) {
    const CaseRun* run = evidence.find(c.name, c.large ? Backend::gpu : Backend::sim);
    if (run == nullptr) continue;
    const auto same = std::ranges::find_if(run->findings, [&](const Finding& other) {
      return other.severity == cause.severity && same_cause(other, cause);
    });
    if (same != run->findings.end()) {
      tally.sightings.push_back({&c, &*same});
    } else if (run->outcome == Outcome::right && !run->trivial && !has_error(run->findings) && !c.large && !c.hidden) {
      tally.clean.push_back(c.sim_values);
    }
  }
  return tally;
}

/// The commonest of the symptoms that point somewhere, unless it is rare beside those that do not.
Symptom prevalent(const std::vector<Sighting>& sightings) {
  std::map<Symptom, std::size_t> counts;
  for (const auto& [c, finding] : sightings) ++counts[finding->symptom];
  const std::size_t vague = counts[Symptom::everywhere] + counts[Symptom::scattered];
  const auto rank = [&](const auto& entry) {
    const auto [symptom, count] = entry;
    const bool vague_one = symptom == Symptom::everywhere || symptom == Symptom::scattered;
    return std::pair(is_telling(symptom) && 3 * count >= vague ? 2 : vague_one && count > 0 ? 1 : 0, count);
  };
  return std::ranges::max_element(counts, {}, rank)->first;
}

void choose_example(const std::vector<Sighting>& sightings, Finding& merged) {
  const Symptom symptom = prevalent(sightings);
  // The message is empty where a hidden case's may not be shown.
  const auto example = std::ranges::find_if(
      sightings, [&](const Sighting& s) { return s.finding->symptom == symptom && !s.finding->message.empty(); });
  if (example == sightings.end()) return;
  const int cases = merged.cases;
  merged = *example->finding;
  merged.case_name = example->c->name;
  merged.cases = cases;
}

void note_sizes(const Lab& lab, const Tally& tally, Finding& finding) {
  std::vector<Values> failing;
  for (const auto& [c, seen] : tally.sightings) {
    if (!c->large && !c->hidden) failing.push_back(c->sim_values);
  }
  const bool unexplained = finding.kind == FindingKind::wrong_result && !is_telling(finding.symptom);
  if (tally.sightings.front().c->large) {
    finding.note = "only the large cases fail";
    if (unexplained)
      finding.help =
          "look for a fixed grid or loop bound, a product that overflows an int, or a path that only large sizes take";
  } else if (const std::optional<SizePattern> pattern = size_pattern(lab, failing, tally.clean);
             pattern && finding.symptom != Symptom::grid_swapped) {
    finding.note = "the only cases that show it are those where " + pattern->condition;
    if (unexplained) finding.help = pattern->advice;
  }
  if (const std::string& smallest = tally.sightings.front().c->name;
      smallest != finding.case_name && !tally.sightings.front().c->hidden) {
    finding.note += (finding.note.empty() ? "" : "; ") + ("the smallest failing case is " + smallest);
  }
}

/// The run of the visible case that best shows what is wrong or, if nothing is, how the blocks divide the work.
const CaseRun* most_telling(const Rubric& rubric, const Evidence& evidence) {
  std::vector<Sighting> wrong;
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
    const auto sighting = std::ranges::find(wrong, &c, &Sighting::c);
    const Picture& picture = run->pictures.front();
    const int side = std::min(picture.width, picture.height), area = picture.width * picture.height;
    const std::tuple rank(sighting != wrong.end(), !c.hidden,
                          sighting != wrong.end() && sighting->finding->symptom == symptom,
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
    if (cases.sightings.empty()) continue;
    if (finding.kind == FindingKind::wrong_result) choose_example(cases.sightings, finding);
    if (finding.symptom != Symptom::follows) note_sizes(lab, cases, finding);
  }
}

void keep_telling_pictures(const Rubric& rubric, Evidence& evidence) {
  const CaseRun* telling = most_telling(rubric, evidence);
  for (CaseRun& run : evidence.runs) {
    const auto c = std::ranges::find(rubric.cases, run.name, &Case::name);
    if (&run != telling && c->start.empty()) run.pictures.clear();
  }
}

}  // namespace gridmark
