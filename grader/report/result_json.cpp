#include "report/result_json.h"

#include <cmath>

#include "evidence/json.h"
#include "score/measures.h"

namespace gridmark {
namespace {

using Json = nlohmann::ordered_json;

Json points(double value) { return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value); }
Json line_or_null(int line) { return line != 0 ? Json(line) : Json(); }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json timing_json(const Timing& timing) {
  Json json{{"status", timing.status}};
  if (timing.status != TimingStatus::measured) {
    json["reason"] = timing.reason;
    return json;
  }
  json["ms"] = timing.submission.median_ms;
  json["spread"] = timing.submission.spread;
  json["runs"] = timing.submission.runs;
  if (timing.reference.runs > 0) {
    json["reference_ms"] = timing.reference.median_ms;
    json["speedup_over_reference"] = measure_of(Measure::speedup_over_reference, timing);
  }
  if (timing.baseline.runs > 0) {
    json["baseline_ms"] = timing.baseline.median_ms;
    json["speedup_over_baseline"] = measure_of(Measure::speedup_over_baseline, timing);
  }
  return json;
}

Json counters_json(const LineCounters& lines) {
  Json list = Json::array();
  for (const auto& [line, counters] : lines) {
    Json entry{{"line", line_or_null(line)}};
    entry.update(Json(nlohmann::json(counters)));
    list.push_back(std::move(entry));
  }
  return list;
}

Json case_json(const CaseResult& c) {
  Json json{{"name", c.name}, {"status", c.status}};
  if (c.hidden) json["hidden"] = true;
  if (c.in_simulator) json["sim"] = *c.in_simulator;
  if (c.on_gpu) json["gpu"] = *c.on_gpu;
  if (!c.resized_to.empty()) json["resized_to"] = c.resized_to;
  if (c.timing) json["timing"] = timing_json(*c.timing);
  if (c.counters) json["counters"] = counters_json(*c.counters);
  if (!c.output.empty()) json["output"] = c.output;
  return json;
}

Json criterion_json(const CriterionResult& criterion) {
  Json json{{"id", criterion.id},
            {"kind", criterion.kind},
            {"status", criterion.status},
            {"points", points(criterion.points)},
            {"max_points", points(criterion.max_points())}};
  if (criterion.extra) json["extra_points"] = points(criterion.worth);
  json["title"] = criterion.title;
  json["detail"] = criterion.detail;
  if (!criterion.hint.empty()) json["hint"] = criterion.hint;
  for (const auto& [requirement, case_name, value] : criterion.measurements) {
    json["measures"].push_back({{"measure", requirement.measure},
                                {"case", case_name},
                                {"value", value},
                                {"full", requirement.full},
                                {"zero", requirement.zero}});
  }
  return json;
}

Json finding_json(const Finding& finding) {
  return {{"kind", finding.kind},
          {"severity", finding.severity},
          {"line", line_or_null(finding.line)},
          {"other_line", line_or_null(finding.other_line)},
          {"case", text_or_null(finding.case_name)},
          {"message", finding.message},
          {"help", finding.help},
          {"count", finding.count},
          {"cases", finding.cases}};
}

template <class T>
Json list_of(const std::vector<T>& items, Json (*convert)(const T&)) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

std::string result_json(const Result& result) {
  return json_text(Json{{"schema", 1},
                        {"lab", result.lab},
                        {"backend", result.backend},
                        {"verdict", result.verdict},
                        {"score", result.score ? points(*result.score) : Json()},
                        {"max_score", points(result.max_score)},
                        {"toolkit", result.toolkit},
                        {"card", text_or_null(result.card)},
                        {"criteria", list_of(result.criteria, criterion_json)},
                        {"findings", list_of(result.findings, finding_json)},
                        {"faults", result.faults},
                        {"cases", list_of(result.cases, case_json)},
                        {"cases_not_run", result.cases_not_run}},
                   2);
}

}  // namespace gridmark
