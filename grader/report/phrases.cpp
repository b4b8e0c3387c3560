#include "report/phrases.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "score/measures.h"
#include "support/text.h"

namespace gridmark {

std::string points_text(double points) { return fmt::format("{:.10g}", points); }

std::string score_text(const Result& result) {
  if (!result.score) return "no score";
  std::string text = points_text(*result.score) + " of " + points_text(result.max_score);
  if (result.unjudged_points == 0) return text;
  return text + " with " + points_text(result.unjudged_points) + " more for the staff to judge";
}

std::string criterion_points_text(const CriterionResult& criterion) {
  if (criterion.status == CriterionStatus::not_measured) return "-";
  if (criterion.extra) return "+" + points_text(criterion.points);
  return points_text(criterion.points) + " / " + points_text(criterion.worth);
}

std::string backend_text(const Result& result) {
  return result.card.empty() ? "in the simulator" : "in the simulator and on the " + result.card;
}

std::string gpu_cases_text(const Result& result) {
  std::vector<std::string> parts;
  for (const std::string& outcome : all_names<Outcome>()) {
    const auto count = std::ranges::count(result.cases, parse_enum<Outcome>(outcome), &CaseResult::on_gpu);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, outcome));
  }
  return parts.empty() ? "" : fmt::format("cases on the GPU: {}", fmt::join(parts, ", "));
}

std::string place_text(const Finding& finding) {
  std::string place = lines_in_words(finding);
  if (finding.case_name.empty()) return place;
  return place + (place.empty() ? "" : ", ") + cases_text(finding);
}

std::string cases_text(const Finding& finding) {
  return "case " + finding.case_name + (finding.cases > 1 ? " and " + counted(finding.cases - 1, "other case") : "");
}

std::string warning_text(const CompilerWarning& warning) {
  return fmt::format("line {}{}: {}", warning.line, warning.file.empty() ? "" : " of " + warning.file, warning.message);
}

std::string timing_text(const CaseResult& c, const std::optional<Peaks>& peaks) {
  if (!c.timing) return "";
  const Timing& timing = *c.timing;
  if (timing.status != TimingStatus::measured) return "not timed: " + timing.reason;
  std::string text =
      fmt::format("{:.4g} ms (spread {:.1f}%)", timing.submission.median_ms, 100 * timing.submission.spread);
  if (peaks) {
    text += fmt::format(", {:.3g}% of this card's {} limit",
                        c.workload.percent_of_limit(*peaks, timing.submission.median_ms),
                        c.workload.compute_bound(*peaks) ? "arithmetic" : "memory");
  }
  if (timing.reference.runs > 0) {
    text += fmt::format(", {:.2f}x the reference", measure_of(Measure::speedup_over_reference, timing));
  }
  if (timing.baseline.runs > 0) {
    text += fmt::format(", {:.2f}x the baseline", measure_of(Measure::speedup_over_baseline, timing));
  }
  return text;
}

std::map<std::string, std::set<int>> unchecked_by_file(const Result& result) {
  std::map<std::string, std::set<int>> files;
  for (const int number : result.lines_not_checked) {
    const auto [file, line] = result.lines.place_of(number);
    files[file].insert(line);
  }
  return files;
}

std::vector<std::string> unchecked_texts(const Result& result) {
  std::vector<std::string> texts;
  for (const auto& [file, lines] : unchecked_by_file(result)) {
    std::vector<std::string> ranges;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      const int first = *line;
      while (lines.contains(*line + 1)) ++line;
      ranges.push_back(first == *line ? std::to_string(first) : fmt::format("{}-{}", first, *line));
    }
    texts.push_back(fmt::format("line{} {}{}, which no case ran in the simulator", lines.size() == 1 ? "" : "s",
                                fmt::join(ranges, ", "), file.empty() ? "" : " of " + file));
  }
  for (const std::vector<CaseResult>* cases : {&result.cases, &result.sampled_cases}) {
    for (const CaseResult& c : *cases) {
      if (c.sample && !c.sample->obstacle.empty())
        texts.push_back(
            fmt::format("part of the sample of {}, since the simulator cannot run {}", c.name, c.sample->obstacle));
    }
  }
  return texts;
}

}  // namespace gridmark
