#include "report/result_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/html.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

Html findings_section(const Result& result) {
  Html html;
  for (const std::string& fault : result.faults) {
    html += Html::element("p", "Not judged, which says nothing about the code: " + fault);
  }
  for (const Finding& finding : result.findings) {
    const std::string severity(name_of(finding.severity));
    Html place = place_text(finding);
    if (finding.line != 0) place = Html::element("a", {{"href", fmt::format("#line{}", finding.line)}}, place);
    html += Html::element("div", {{"class", "finding " + severity}},
                          Html::element("b", fmt::format("{}: {}", severity, name_of(finding.kind))) + " " + place +
                              Html::element("p", finding.message) + Html::element("p", "help: " + finding.help));
  }
  return html;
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
    Html notes = c.timing ? timing_text(*c.timing) : "";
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

Html annotated_source(const Result& result, const std::string& source) {
  const auto with_counters =
      std::ranges::find_if(result.cases, [](const CaseResult& c) { return c.counters.has_value(); });
  const LineCounters counters = with_counters == result.cases.end() ? LineCounters() : *with_counters->counters;
  Html rows;
  int line = 0;
  for (const std::string& text : split(source, '\n')) {
    ++line;
    const bool marked = std::ranges::any_of(
        result.findings, [&](const Finding& finding) { return finding.line == line || finding.other_line == line; });
    rows += Html::element("tr", {{"id", fmt::format("line{}", line)}, {"class", marked ? "marked" : ""}},
                          Html::element("td", fmt::format("{}{}", line, marked ? " !" : "")) +
                              Html::element("td", text.substr(0, text.find('\r'))) +
                              Html::element("td", counters.contains(line) ? counters_text(counters.at(line)) : "")) +
            "\n";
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
  body += findings_section(result);
  if (result.verdict != Verdict::unjudged) body += score_sheet(result);
  return Html::page(title, body + annotated_source(result, source) + case_table(result));
}

}  // namespace gridmark
