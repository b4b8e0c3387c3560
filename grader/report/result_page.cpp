#include "report/result_page.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "report/access_pictures.h"
#include "report/hint_text.h"
#include "report/page_parts.h"
#include "report/phrases.h"
#include "report/pictures.h"
#include "report/profile_report.h"
#include "report/result_summary.h"
#include "report/roofline.h"
#include "report/source_views.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The table of cases starts open if it has no more rows than this.
constexpr std::size_t kFewCases = 6;

View criterion_view(const CriterionResult& criterion) {
  const bool is_measured = criterion.status != CriterionStatus::not_measured;
  // Extra credit that was not earned is no fault.
  const bool is_neutral = criterion.extra && criterion.status == CriterionStatus::missed;
  return {{"name", criterion.title},
          {"extra", criterion.extra},
          {"kind", criterion.kind},
          {"status", is_neutral ? "not earned" : replaced(std::string(name_of(criterion.status)), "-", " ")},
          {"tone", is_neutral ? View() : View(criterion.status)},
          {"points", is_measured ? criterion_points_text(criterion) : ""},
          {"percent", is_measured ? View(percent_of(criterion.points, criterion.worth)) : View()},
          {"detail", criterion.detail},
          {"criterion_hint", criterion.hint}};
}

View case_view(const CaseResult& c) {
  const bool is_only_sampled = !c.runs_whole && c.verdict == Verdict::pass;
  View view{{"name", c.name},
            {"resized_to", c.resized_to},
            {"hidden", c.hidden},
            {"status", is_only_sampled ? "sampled" : name_of(c.verdict)},
            {"tone", is_only_sampled ? View() : View(c.verdict)},
            {"is_plain", !is_only_sampled && is_one_of(c.verdict, {Verdict::pass, Verdict::fail})},
            {"in_simulator", c.in_simulator},
            {"on_gpu", c.on_gpu},
            {"output", c.output}};
  if (c.sample) {
    view["sample"] = fmt::format("{} of {}", readable_number(c.sample->blocks_run),
                                 readable_count(c.sample->blocks_launched, "block"));
  }
  return view;
}

void add_speed(const Result& result, View& page) {
  std::vector<TimedRun> all;
  for (const CaseResult& c : result.cases) {
    const std::vector<TimedRun> runs = timed_runs(result.lab, c, "this file");
    if (runs.empty()) continue;
    double slowest = 0;
    for (const TimedRun& run : runs) slowest = std::max(slowest, run.time.median_ms);
    View view{{"name", runs[0].case_name}, {"timing", timing_text(c, result.peaks)}};
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
      view["times"].push_back({{"solution", run->solution},
                               {"ms", fmt::format("{:.4g}", run->time.median_ms)},
                               {"percent", percent_of(run->time.median_ms, slowest)}});
    }
    page["timed"].push_back(std::move(view));
    all.insert(all.end(), runs.begin(), runs.end());
  }
  if (!all.empty() && result.peaks) page["roofline"] = roofline_view(result.card, *result.peaks, all);
}

/// Shows the costs of the case that has accesses, or else of the last one with counters, preferring a visible one.
void add_source(const Result& result, const std::vector<const CaseResult*>& cases, const Source& source, View& page) {
  const auto rank = [](const CaseResult* c) { return std::pair(!c->accesses.empty(), !c->hidden); };
  const CaseResult* shown = nullptr;
  LineCounters counters;
  for (const CaseResult* c : cases) {
    if (!c->counters || c->counters->empty() || (shown != nullptr && rank(c) < rank(shown))) continue;
    shown = c;
    counters = *c->counters;
  }
  page["files"] = files_view(source, result.findings, counters, traffic_by_line(counters), result.lines_not_checked);
  if (shown == nullptr) return;
  page["counted_in"] = shown->name + (shown->sample ? ", from a sample of its blocks" : "");
  page["accesses"] = accesses_view(shown->accesses, source);
}

/// Sets the flag of each section that has something to show, and lists it in the navigation.
void add_sections(const Result& result, const Source& source, View& page) {
  const auto add = [&](const char* flag, bool is_shown, const char* id, const char* name) {
    page[flag] = is_shown;
    if (is_shown) add_section(page, id, name);
  };
  add("has_findings", !result.findings.empty() || !result.internal_errors.empty() || !result.compiler_warnings.empty(),
      "findings", "Findings");
  // Pictures of errors belong with the findings. Those of right results matter less than the score and the costs.
  const bool shows_errors =
      std::ranges::any_of(page["pictured"], [](const View& c) { return c["has_errors"].get<bool>(); });
  add("has_wrong_pictures", shows_errors, "pictures", "Pictures");
  add("has_score_sheet", result.verdict != Verdict::unjudged && !result.criteria.empty(), "score", "Score");
  add("has_unchecked", !page["unchecked"].empty(), "not-checked", "Not checked");
  add("has_speed", !page["timed"].empty(), "speed", "Speed");
  add("has_source", !source.text.empty(), "source", "Source");
  add("has_accesses", !page["accesses"].empty(), "accesses", "Memory accesses");
  add("has_right_pictures", !page["pictured"].empty() && !shows_errors, "pictures", "Pictures");
  add("has_cases", !page["cases"].empty(), "cases", "Cases");
}

}  // namespace

std::string result_page(const Result& result, const std::string& title, const Source& source,
                        const std::string& remains, const Profile* profile) {
  std::vector<const CaseResult*> cases;
  for (const std::vector<CaseResult>* list : {&result.cases, &result.sampled_cases}) {
    for (const CaseResult& c : *list) cases.push_back(&c);
  }
  View page{{"title", title},
            {"verdict", result.verdict},
            {"summary", verdict_summary(result)},
            {"remains", as_sentence(remains)},
            {"backend", backend_text(result)},
            {"toolkit", result.toolkit},
            {"has_gpu", !result.card.empty()},
            {"has_few_cases", cases.size() <= kFewCases},
            {"internal_errors", result.internal_errors},
            {"unchecked", unchecked_sentences(result)},
            {"findings", findings_view(result.findings, source)}};
  for (const CompilerWarning& warning : result.compiler_warnings)
    page["other_warnings"].push_back({{"text", warning_text(warning)}});
  if (result.hint) page["edit_hint"] = hint_text(result);
  if (!result.findings.empty()) page["explain"] = result.findings[0].kind;
  if (result.score) {
    page["score"] = {{"points", points_text(*result.score)},
                     {"most", points_text(result.max_score)},
                     {"percent", percent_of(*result.score, result.max_score)}};
  }
  for (const CriterionResult& criterion : result.criteria) page["criteria"].push_back(criterion_view(criterion));
  for (const CaseResult* c : cases) {
    page["cases"].push_back(case_view(*c));
    if (!c->pictures.empty()) page["pictured"].push_back(pictures_view(c->name, c->pictures));
  }
  if (const Advice* advice = profile == nullptr ? nullptr : most_useful(profile->advice, profile->estimate.ms))
    page["advice"] = View::array({advice_view(*advice, *profile, source)});
  add_speed(result, page);
  add_source(result, cases, source, page);
  add_sections(result, source, page);
  return render_file("result.html", page);
}

}  // namespace gridmark
