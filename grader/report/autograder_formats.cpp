#include "report/autograder_formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/json.h"
#include "report/phrases.h"
#include "report/template.h"

namespace gridmark {
namespace {

using Json = nlohmann::ordered_json;

/// Why a case did not pass. A finding names only the first case that showed it, so a case without a finding of its own
/// gets the submission's first finding.
std::string explanation(const Result& result, const std::string& case_name) {
  if (!result.internal_errors.empty()) return result.internal_errors.front();
  auto finding = std::ranges::find(result.findings, case_name, &Finding::case_name);
  if (finding == result.findings.end()) finding = result.findings.begin();
  if (finding == result.findings.end()) return "";
  return fmt::format("{} ({}): {}", name_of(finding->kind), place_text(*finding), finding->message);
}

}  // namespace

std::string gradescope_json(const Result& result, const std::string& report) {
  Json json{{"output", report},
            {"output_format", "text"},
            {"test_output_format", "text"},
            {"stdout_visibility", "hidden"},
            {"extra_data", {{"verdict", result.verdict}, {"unjudged_points", result.unjudged_points}}},
            {"tests", Json::array()}};
  if (!result.score) {
    json["output"] =
        "NOT GRADED. This is not a zero. Unless the reason below is yours to fix, please tell the course staff.\n\n" +
        report;
    return json_text(json, 2);
  }
  // Gradescope shows the score out of the assignment's whole total, whatever the tests add up to.
  if (result.unjudged_points > 0) {
    json["output"] = fmt::format(
        "PARTLY GRADED. Cases worth {} points could not be run. Those points are not lost: please tell the course "
        "staff.\n\n{}",
        points_text(result.unjudged_points), report);
  }
  json["score"] = *result.score;
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.status == CriterionStatus::not_measured) continue;
    json["tests"].push_back(
        {{"name", criterion.title},
         {"score", criterion.points},
         {"max_score", criterion.max_points()},
         {"status", criterion.extra || criterion.status == CriterionStatus::earned ? "passed" : "failed"},
         {"output", criterion.detail + (criterion.hint.empty() ? "" : "\nhint: " + criterion.hint)}});
  }
  return json_text(json, 2);
}

std::string junit_xml(const Result& result) {
  View tests;
  // `element` is the JUnit element that says how the test ended. A test that passed has none.
  const auto add = [&](const std::string& name, const char* element, const std::string& message) {
    tests.push_back({{"name", name}, {"element", element}, {"message", message}});
  };
  const bool builds = result.findings.empty() || !result.findings.front().case_name.empty();
  add("build",
      result.cases.empty()                         ? "error"
      : !builds && result.verdict == Verdict::fail ? "failure"
                                                   : "",
      explanation(result, ""));
  for (const CaseResult& c : result.cases) {
    switch (c.verdict) {
      case Verdict::pass: add(c.name, "", ""); break;
      case Verdict::fail: add(c.name, "failure", explanation(result, c.name)); break;
      case Verdict::unjudged: add(c.name, "error", explanation(result, c.name)); break;
      default: add(c.name, "skipped", std::string(name_of(c.verdict)));
    }
  }
  const auto count = [&](const char* element) {
    return std::ranges::count_if(tests, [&](const View& test) { return test["element"] == element; });
  };
  return render_file("junit.xml", {{"lab", result.lab},
                                   {"tests", tests},
                                   {"count", tests.size()},
                                   {"failures", count("failure")},
                                   {"errors", count("error")},
                                   {"skipped", count("skipped")}});
}

}  // namespace gridmark
