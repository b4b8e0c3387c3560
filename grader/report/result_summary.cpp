#include "report/result_summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/page_parts.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::size_t cases_with(const Result& result, Verdict verdict) {
  return std::ranges::count(result.cases, verdict, &CaseResult::verdict);
}

bool nothing_ran(const Result& result) {
  return std::ranges::none_of(result.cases, [](const CaseResult& c) { return c.in_simulator || c.on_gpu; }) &&
         result.sampled_cases.empty();
}

void add_large_cases(const Result& result, std::vector<std::string>& sentences) {
  std::vector<std::string> sampled, not_run = result.cases_not_run;
  for (const CaseResult& c : result.sampled_cases) {
    if (!c.sample) continue;
    std::erase(not_run, c.name);
    if (c.sample->blocks_run == c.sample->blocks_launched) continue;
    sampled.push_back(fmt::format("{} ({} of {})", c.name, readable_number(c.sample->blocks_run),
                                  readable_count(c.sample->blocks_launched, "block")));
  }
  if (!sampled.empty())
    sentences.push_back(
        fmt::format("Most of the work at full size. Only a sample ran of {}.", fmt::join(sampled, "; ")));
  if (!not_run.empty())
    sentences.push_back(fmt::format("{}: {}.", counted(not_run.size(), "large case"), fmt::join(not_run, "; ")));
}

/// One sentence for each thing that cut samples short.
void add_obstacles(const Result& result, std::vector<std::string>& sentences) {
  std::map<std::string, std::vector<std::string>> cases_by_obstacle;
  for (const std::vector<CaseResult>* cases : {&result.cases, &result.sampled_cases}) {
    for (const CaseResult& c : *cases) {
      if (c.sample && !c.sample->obstacle.empty()) cases_by_obstacle[c.sample->obstacle].push_back(c.name);
    }
  }
  for (const auto& [obstacle, names] : cases_by_obstacle) {
    sentences.push_back(
        fmt::format("Part of the sample of {}, since the simulator cannot run {}.", fmt::join(names, "; "), obstacle));
  }
}

}  // namespace

std::string verdict_summary(const Result& result) {
  if (result.verdict == Verdict::unjudged)
    return "gridmark could not tell whether this code is right. That says nothing against it, and is never a zero.";
  const std::string found = findings_count_text(result.findings);
  if (result.verdict == Verdict::fail && nothing_ran(result))
    return fmt::format("No case could run, because of {}.", found);
  const std::size_t all = result.cases.size(), failed = cases_with(result, Verdict::fail);
  if (result.verdict == Verdict::fail) {
    if (all == 1 && failed == 1) return fmt::format("Case {} fails, with {}.", result.cases[0].name, found);
    return fmt::format("{} of {} fail{}, with {}.", failed, counted(all, "case"), failed == 1 ? "s" : "", found);
  }
  if (all == 0) return fmt::format("The sample that ran has {}.", found);
  if (const std::size_t slow = cases_with(result, Verdict::too_slow); slow > 0)
    return fmt::format("{} of {} pass, with {}. The rest were too slow to finish.", all - slow, counted(all, "case"),
                       found);
  if (all == 1) return fmt::format("Case {} passes, with {}.", result.cases[0].name, found);
  return fmt::format("All {} cases pass, with {}.", all, found);
}

std::vector<std::string> unchecked_sentences(const Result& result) {
  if (nothing_ran(result)) return {"All that the code does, since no case ran."};
  std::vector<std::string> sentences;
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.status != CriterionStatus::not_measured || criterion.extra || !result.score) continue;
    sentences.push_back(fmt::format("The criterion “{}”, worth {} point{}{}{}.", criterion.title,
                                    points_text(criterion.worth), criterion.worth == 1 ? "" : "s",
                                    criterion.detail.empty() ? "" : ": ", criterion.detail));
  }
  if (const std::size_t unjudged = cases_with(result, Verdict::unjudged); unjudged > 0) {
    sentences.push_back(fmt::format("{} that gridmark could not judge{}.", counted(unjudged, "case"),
                                    result.unjudged_points > 0 ? ". The points left for the staff to judge are " +
                                                                     points_text(result.unjudged_points)
                                                               : ""));
  }
  if (const std::size_t skipped = cases_with(result, Verdict::skipped); skipped > 0)
    sentences.push_back(fmt::format("{} that did not run, after an error in another.", counted(skipped, "case")));
  add_large_cases(result, sentences);
  for (const CaseResult& c : result.cases) {
    if (c.timing && c.timing->status != TimingStatus::measured)
      sentences.push_back(fmt::format("The time of {}: {}.", c.name, c.timing->reason));
  }
  add_obstacles(result, sentences);
  for (const std::string& text :
       unchecked_texts({.lines_not_checked = result.lines_not_checked, .lines = result.lines}))
    sentences.push_back(as_sentence(text));
  return sentences;
}

}  // namespace gridmark
