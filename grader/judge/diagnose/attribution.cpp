#include "judge/diagnose/attribution.h"

#include <algorithm>

namespace gridmark {
namespace {

bool has_companion(FindingKind kind, const SeenFinding& seen, const std::vector<SeenFinding>& all) {
  std::set<std::string> cases;
  bool is_found = false;
  for (const SeenFinding& other : all) {
    if (other.finding.kind != kind) continue;
    is_found = true;
    cases.insert(other.cases.begin(), other.cases.end());
  }
  return is_found && std::ranges::includes(cases, seen.cases);
}

bool explains(const Suspect& suspect, const SeenFinding& seen, const std::vector<SeenFinding>& all) {
  const Finding& finding = seen.finding;
  const auto fits = [](const auto& allowed, const auto& value) {
    return allowed.empty() || std::ranges::count(allowed, value) > 0;
  };
  if (suspect.function != seen.function || std::ranges::count(suspect.kinds, finding.kind) == 0) return false;
  if (suspect.companion && !has_companion(*suspect.companion, seen, all)) return false;
  if (is_one_of(finding.kind, {FindingKind::out_of_bounds, FindingKind::race}) &&
      !fits(suspect.arrays, finding.subject))
    return false;
  switch (finding.kind) {
    case FindingKind::out_of_bounds:
      // An access that lies in no array, as through a host's pointer, is not the doing of a guard.
      return fits(suspect.access_lines, finding.line) && (suspect.access_lines.empty() || !finding.subject.empty());
    case FindingKind::uninitialized_read:
      // A wrong store shows wherever its slot is read, so the lines count only for a suspect that is about the read.
      return suspect.kinds.size() > 1 || fits(suspect.access_lines, finding.line);
    case FindingKind::race:
      return fits(suspect.access_lines, finding.line) && fits(suspect.access_lines, finding.other_line);
    case FindingKind::wrong_result: return fits(suspect.symptoms, finding.symptom);
    default: return true;
  }
}

void give_cause(const Suspect& suspect, SeenFinding& seen) {
  Finding& finding = seen.finding;
  seen.suspect = &suspect;
  finding.cause = suspect.cause;
  if (suspect.line == 0) {
    if (!is_telling(finding.symptom)) finding.help = suspect.help;
    return;
  }
  finding.help = suspect.help;
  if (finding.line == 0 && finding.kind == FindingKind::wrong_result) {
    finding.line = suspect.line;
    finding.label.clear();
  }
  finding.related.push_back({suspect.line, kCauseLabel});
  if (suspect.other_line != 0 && suspect.other_line != suspect.line) finding.related.push_back({suspect.other_line});
}

}  // namespace

void attribute_causes(const std::vector<Suspect>& suspects, std::vector<SeenFinding>& findings) {
  for (const Suspect& suspect : suspects) {
    for (SeenFinding& seen : findings) {
      const bool is_open =
          seen.suspect == nullptr && seen.finding.severity == Severity::error && !seen.finding.is_redacted;
      if (is_open && explains(suspect, seen, findings)) give_cause(suspect, seen);
    }
  }
}

Suspect suspect_of_influence(std::string sentence, std::size_t function) {
  using enum Symptom;
  return {.cause = std::move(sentence),
          .help = "find where the code reads those elements, and what it multiplies them by",
          .kinds = {FindingKind::wrong_result},
          .symptoms = {none, everywhere, scattered, beside_border, on_seams, in_last_tiles, transposed, shifted, scaled,
                       all_zero},
          .function = function};
}

std::vector<CompilerWarning> attach_warnings(std::vector<CompilerWarning> warnings, std::vector<Finding>& findings) {
  std::erase_if(warnings, [&](const CompilerWarning& warning) {
    const auto is_there = [&](const RelatedLine& place) {
      return place.line == warning.line && place.file == warning.file;
    };
    const auto sharing = std::ranges::find_if(findings, [&](const Finding& finding) {
      // The same slip may have been made on several lines.
      if (std::ranges::count(finding.warnings, warning.message, &CompilerWarning::message) > 0) return true;
      return !finding.follows &&
             (is_there({finding.line, {}, finding.file}) || is_there({finding.other_line, {}, finding.other_file}) ||
              std::ranges::any_of(finding.related, is_there));
    });
    if (sharing != findings.end()) sharing->warnings.push_back(warning);
    return sharing != findings.end();
  });
  return warnings;
}

}  // namespace gridmark
