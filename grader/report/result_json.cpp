#include "report/result_json.h"

#include <algorithm>
#include <cmath>

#include "report/hint_text.h"
#include "report/phrases.h"
#include "score/measures.h"

namespace gridmark {
namespace {

using Json = nlohmann::ordered_json;

Json number(double value) {
  const bool whole = value == std::floor(value) && std::fabs(value) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}
/// A seed is written as text, because many JSON readers would round a 64-bit number.
Json seed_or_null(std::optional<std::uint64_t> seed) { return seed ? Json(std::to_string(*seed)) : Json(); }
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

Json settings_json(const std::vector<Setting>& settings, double Setting::*which) {
  Json json = Json::object();
  for (const Setting& setting : settings) json[setting.name] = number(setting.*which);
  return json;
}

Json case_json(const CaseResult& c, const LineTable& table) {
  Json json{{"name", c.name}, {"status", c.verdict}};
  if (c.hidden) json["hidden"] = true;
  if (!c.settings.empty()) json["settings"] = settings_json(c.settings, &Setting::value);
  if (std::ranges::any_of(c.settings, [](const Setting& setting) { return setting.value != setting.in_simulator; }))
    json["sim_settings"] = settings_json(c.settings, &Setting::in_simulator);
  if (!c.function.empty()) json["function"] = c.function;
  if (!c.start.empty()) json["start"] = c.start;
  if (c.in_simulator) json["sim"] = *c.in_simulator;
  if (c.on_gpu) json["gpu"] = *c.on_gpu;
  if (!c.resized_to.empty()) json["resized_to"] = c.resized_to;
  if (c.timing) json["timing"] = timing_json(*c.timing);
  if (c.sample) json["sample"] = nlohmann::json(*c.sample);
  if (c.counters) json["counters"] = counters_json(*c.counters, table);
  if (!c.output.empty()) json["output"] = c.output;
  return json;
}

Json criterion_json(const CriterionResult& criterion) {
  Json json{{"id", criterion.id},
            {"kind", criterion.kind},
            {"status", criterion.status},
            {"points", number(criterion.points)},
            {"max_points", number(criterion.max_points())}};
  if (criterion.extra) json["extra_points"] = number(criterion.worth);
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

Json line_json(const std::string& file, int line, const char* key, const std::string& text) {
  Json json{{"line", line}, {key, text}};
  if (!file.empty()) json["file"] = file;
  return json;
}

Json hint_json(const Hint& hint) {
  Json json = line_json(hint.file, hint.lines.at(0), "message", hint_text(hint));
  json["kind"] = hint.kind;
  json["lines"] = hint.lines;
  if (!hint.summary.empty()) json["edit"] = {{"summary", hint.summary}, {"changes", nlohmann::json(hint.changes)}};
  return json;
}

Json finding_json(const Finding& finding) {
  Json json{{"kind", finding.kind},
            {"severity", finding.severity},
            {"line", line_or_null(finding.line)},
            {"other_line", line_or_null(finding.other_line)},
            {"case", text_or_null(finding.case_name)},
            {"message", finding.message},
            {"help", finding.help},
            {"count", finding.count},
            {"cases", finding.cases}};
  if (!finding.file.empty()) json["file"] = finding.file;
  if (!finding.other_file.empty()) json["other_file"] = finding.other_file;
  if (!finding.subject.empty()) json["subject"] = finding.subject;
  if (!finding.label.empty()) json["label"] = finding.label;
  if (!finding.other_label.empty()) json["other_label"] = finding.other_label;
  if (!finding.note.empty()) json["note"] = finding.note;
  if (finding.symptom != Symptom::none) json["symptom"] = finding.symptom;
  if (!finding.cause.empty()) json["cause"] = finding.cause;
  for (const auto& [line, label, file] : finding.related)
    json["related"].push_back(line_json(file, line, "label", label));
  if (!finding.warnings.empty()) json["compiler_warnings"] = warnings_json(finding.warnings);
  if (finding.follows) json["follows"] = true;
  return json;
}

template <class T, class Convert>
Json list_of(const std::vector<T>& items, Convert convert) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

Json findings_json(const std::vector<Finding>& findings) { return list_of(findings, finding_json); }

Json warnings_json(const std::vector<CompilerWarning>& warnings) {
  return list_of(warnings,
                 [](const CompilerWarning& own) { return line_json(own.file, own.line, "message", own.message); });
}

Json counters_json(const LineCounters& counters, const LineTable& table) {
  Json list = Json::array();
  for (const auto& [number, counts] : counters) {
    const auto [file, line] = table.place_of(number);
    Json entry{{"line", line_or_null(line)}};
    if (!file.empty()) entry["file"] = file;
    entry.update(Json(nlohmann::json(counts)));
    list.push_back(std::move(entry));
  }
  return list;
}

std::string result_json(const Result& result) {
  const auto with_lines = [&](const CaseResult& c) { return case_json(c, result.lines); };
  Json json{{"schema", 1},
            {"lab", result.lab},
            {"backend", result.backend},
            {"verdict", result.verdict},
            {"score", result.score ? number(*result.score) : Json()},
            {"max_score", number(result.max_score)},
            {"unjudged_points", number(result.unjudged_points)},
            {"toolkit", result.toolkit},
            {"card", text_or_null(result.card)},
            {"architecture", result.architecture},
            {"seed", seed_or_null(result.seed)},
            {"tolerance", {{"largest", number(result.tolerance.largest)}, {"rms", number(result.tolerance.rms)}}},
            {"criteria", list_of(result.criteria, criterion_json)},
            {"findings", findings_json(result.findings)},
            {"faults", result.internal_errors},
            {"cases", list_of(result.cases, with_lines)},
            {"cases_not_run", result.cases_not_run}};
  if (!result.compiler_warnings.empty()) json["compiler_warnings"] = warnings_json(result.compiler_warnings);
  if (result.hint_sought) json["hint"] = result.hint ? hint_json(*result.hint) : Json();
  if (!result.sampled_cases.empty()) json["sampled_cases"] = list_of(result.sampled_cases, with_lines);
  for (const auto& [file, lines] : unchecked_by_file(result))
    (file.empty() ? json["lines_not_checked"] : json["other_lines_not_checked"][file]) = lines;
  if (result.lines.files.size() > 1) json["files"] = nlohmann::json(result.lines.files);
  return json_text(json, 2);
}

}  // namespace gridmark
