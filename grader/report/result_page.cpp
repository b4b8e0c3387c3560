#include "report/result_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/excerpt.h"
#include "report/phrases.h"
#include "report/pictures.h"
#include "report/roofline.h"
#include "support/text.h"

namespace gridmark {
namespace {

Html source_row(std::initializer_list<Html::Attribute> attributes, int number, const Html& code, const Html& aside) {
  return Html::element(
             "tr", attributes,
             Html::element("td", std::to_string(number)) + Html::element("td", code) + Html::element("td", aside)) +
         "\n";
}

Html finding_box(const Finding& finding, const std::vector<std::string>& lines) {
  const std::string severity(name_of(finding.severity));
  Html place = place_text(finding), quoted;
  if (finding.line != 0) place = Html::element("a", {{"href", fmt::format("#line{}", finding.line)}}, place);
  for (const auto& [number, text, from, to, label] : excerpt(finding, lines)) {
    quoted += source_row(
        {}, number, Html(text.substr(0, from)) + Html::element("mark", text.substr(from, to - from)) + text.substr(to),
        label);
  }
  return Html::element("div", {{"class", "finding " + severity}},
                       Html::element("b", fmt::format("{}: {}", severity, name_of(finding.kind))) + " " + place +
                           Html::element("p", finding.message) + Html::element("table", {{"class", "source"}}, quoted) +
                           (finding.note.empty() ? Html() : Html::element("p", "note: " + finding.note)) +
                           Html::element("p", "help: " + finding.help));
}

Html findings_section(const Result& result, const std::vector<std::string>& lines) {
  Html html;
  for (const std::string& internal_error : result.internal_errors) {
    html += Html::element("p", "Not judged, which says nothing about the code: " + internal_error);
  }
  for (const Finding& finding : result.findings) html += finding_box(finding, lines);
  return html;
}

Html pictures_section(const Result& result) {
  Html html;
  for (const CaseResult& c : result.cases) {
    if (!c.pictures.empty()) html += Html::element("h3", "Case " + c.name + ", in the simulator");
    for (const Picture& picture : c.pictures) html += picture_figure(picture);
  }
  return html.markup().empty() ? html : Html::element("h2", "Pictures") + picture_key() + html;
}

Html roofline_section(const Result& result) {
  std::vector<TimedRun> runs;
  for (const CaseResult& c : result.cases)
    std::ranges::move(timed_runs(result.lab, c, "this file"), std::back_inserter(runs));
  if (runs.empty() || !result.peaks) return {};
  return Html::element("h2", "Roofline") +
         Html::element("p", "The black lines are the most that this card was measured to do.") +
         roofline_svg(result.card, *result.peaks, runs);
}

Html score_sheet(const Result& result) {
  Html rows = Html::row("th", {"criterion", "kind", "points", "why"});
  for (const CriterionResult& criterion : result.criteria) {
    rows += Html::row("td", {criterion.title + (criterion.extra ? " (extra credit)" : ""), name_of(criterion.kind),
                             criterion_points_text(criterion),
                             criterion.detail + (criterion.hint.empty() ? "" : "; hint: " + criterion.hint)});
  }
  return Html::element("h2", "Score") + Html::element("table", rows);
}

Html case_table(const Result& result) {
  const auto outcome = [](std::optional<Outcome> of) { return of ? name_of(*of) : ""; };
  Html rows = Html::row("th", {"case", "status", "simulator", "GPU", ""});
  for (const CaseResult& c : result.cases) {
    Html notes = timing_text(c, result.peaks);
    if (!c.output.empty()) {
      notes += Html::element("details", Html::element("summary", "what it printed") + Html::element("pre", c.output));
    }
    const std::string status(name_of(c.status));
    rows += Html::row(
        "td", {c.name + (c.resized_to.empty() ? "" : ", run as " + c.resized_to),
               Html::element("span", {{"class", status}}, status), outcome(c.in_simulator), outcome(c.on_gpu), notes});
  }
  return Html::element("h2", "Cases") + Html::element("table", rows);
}

std::string counters_text(const Counters& counters) {
  std::vector<std::string> parts;
  const auto add = [&](std::uint64_t count, const char* noun, const std::string& more = {}) {
    if (count != 0) parts.push_back(counted(count, noun) + more);
  };
  add(counters.global_loads.requests, "load", " in " + counted(counters.global_loads.sectors, "sector"));
  add(counters.global_stores.requests, "store", " in " + counted(counters.global_stores.sectors, "sector"));
  add(counters.shared_loads.requests, "shared load");
  add(counters.shared_stores.requests, "shared store");
  add(counters.shared_loads.conflicts + counters.shared_stores.conflicts, "bank conflict");
  add(counters.texture_fetches, "texture read");
  add(counters.divergent_branches, "divergence");
  add(counters.barriers, "barrier");
  add(counters.launches, "kernel run");
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// The kinds of the findings on a line.
Html marks_on(const Result& result, int line) {
  Html html;
  for (const Finding& finding : result.findings) {
    if (finding.line != line && finding.other_line != line) continue;
    const std::string& label = finding.line == line ? finding.label : finding.other_label;
    html += Html::element("b", fmt::format("{}{}{}", name_of(finding.kind), label.empty() ? "" : ": ", label));
  }
  return html;
}

Html annotated_source(const Result& result, const std::vector<std::string>& lines) {
  const auto with_counters =
      std::ranges::find_if(result.cases, [](const CaseResult& c) { return c.counters.has_value(); });
  const LineCounters counters = with_counters == result.cases.end() ? LineCounters() : *with_counters->counters;
  Html rows;
  int line = 0;
  for (const std::string& text : lines) {
    const Html marks = marks_on(result, ++line);
    rows += source_row({{"id", fmt::format("line{}", line)}, {"class", marks.markup().empty() ? "" : "marked"}}, line,
                       text, marks + (counters.contains(line) ? counters_text(counters.at(line)) : ""));
  }
  Html html = Html::element("h2", "Source");
  if (!counters.empty()) {
    html +=
        Html::element("p", "Counted in case " + with_counters->name + ". Loads and stores count once for each warp.");
  }
  return html + Html::element("table", {{"class", "source"}}, rows);
}

}  // namespace

std::string result_page(const Result& result, const std::string& title, const std::string& source) {
  const std::string verdict(name_of(result.verdict));
  Html body = Html::element("h1", title);
  body += Html::element(
      "p", Html::element("b", {{"class", verdict}}, verdict) +
               fmt::format(", {}, {}, with CUDA {}", score_text(result), backend_text(result), result.toolkit));
  const std::vector<std::string> lines = source_lines(source);
  body += findings_section(result, lines) + pictures_section(result);
  if (result.verdict != Verdict::unjudged && !result.criteria.empty()) body += score_sheet(result);
  return Html::page(title, body + annotated_source(result, lines) + roofline_section(result) + case_table(result));
}

}  // namespace gridmark
