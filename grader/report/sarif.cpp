#include "report/sarif.h"

#include <algorithm>

#include "report/columns.h"
#include "report/excerpt.h"
#include "report/phrases.h"
#include "report/template.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Sarif = nlohmann::ordered_json;

constexpr const char* kSarifSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Relative paths start from the folder in which the command ran.
constexpr const char* kWorkingFolder = "PWD";

/// In a message, single braces are placeholders and `[text](target)` is a link.
Sarif sarif_message(const std::string& text) {
  std::string escaped = replaced(replaced(text, "{", "{{"), "}", "}}");
  if (contains(escaped, "](")) escaped = replaced(replaced(replaced(escaped, "\\", "\\\\"), "[", "\\["), "]", "\\]");
  return {{"text", escaped}};
}

std::string uri_of(const fs::path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const fs::path& part : path.relative_path()) uri += (uri.empty() ? "" : "/") + url_segment(part);
  return uri;
}

Sarif sarif_location(const fs::path& main_file, const std::string& file, int line) {
  const fs::path path = (file.empty() ? main_file : main_file.parent_path() / file).lexically_normal();
  Sarif place{{"artifactLocation", {{"uri", uri_of(path)}}}};
  if (path.is_relative()) place["artifactLocation"]["uriBaseId"] = kWorkingFolder;
  if (line != 0) place["region"] = {{"startLine", line}};
  return {{"physicalLocation", place}};
}

Sarif sarif_location(const FileFindings& file, const QuotedLine& line) {
  Sarif location = sarif_location(file.main_file, line.file, line.number);
  const auto [begin, end] = columns_of(line, file.source, ColumnUnit::utf16);
  location["physicalLocation"]["region"].update({{"startColumn", begin}, {"endColumn", end}});
  if (!line.label.empty()) location["message"] = sarif_message(line.label);
  return location;
}

std::string sarif_text(const Finding& finding) {
  std::string text = finding.message;
  if (!finding.case_name.empty()) text += "\nin " + cases_text(finding);
  for (const CompilerWarning& warning : finding.warnings) text += "\nnvcc warns: " + warning_text(warning);
  if (!finding.cause.empty()) text += "\ncause: " + finding.cause;
  if (!finding.note.empty()) text += "\nnote: " + finding.note;
  return finding.help.empty() ? text : text + "\nhelp: " + finding.help;
}

Sarif sarif_result(const FileFindings& file, const Finding& finding, std::size_t rule) {
  const char* const level = finding.severity == Severity::error     ? "error"
                            : finding.severity == Severity::warning ? "warning"
                                                                    : "note";
  Sarif result{
      {"ruleId", finding.kind}, {"ruleIndex", rule}, {"level", level}, {"message", sarif_message(sarif_text(finding))}};
  result["locations"].push_back(sarif_location(file.main_file, finding.file, finding.line));
  for (const QuotedLine& line : excerpt(finding, source_lines(file.source))) {
    Sarif location = sarif_location(file, line);
    if (line.file == finding.file && line.number == finding.line) {
      result["locations"][0] = std::move(location);
    } else {
      location["id"] = result["relatedLocations"].size();
      result["relatedLocations"].push_back(std::move(location));
    }
  }
  return result;
}

Sarif sarif_rule(FindingKind kind, const fs::path& explanations) {
  const std::string name(name_of(kind));
  const std::string example = "For a wrong and a right example, run `gridmark explain " + name + "`.";
  const fs::path file = explanations / name / "text.md";
  if (!fs::exists(file)) return {{"id", name}, {"help", sarif_message(example)}};
  // The first line is a summary. A paragraph that starts with "Below" is about the example, which is not shown here.
  const std::string text = replaced(read_file(file), "\r", "");
  const std::size_t summary_end = std::min(text.find("\n\n"), text.size());
  const std::string summary = text.substr(0, summary_end);
  std::string help = text.substr(summary_end, text.find("\n\nBelow") - summary_end);
  help.erase(0, help.find_first_not_of('\n'));
  help.erase(help.find_last_not_of('\n') + 1);
  const std::string first_paragraph = replaced(help.substr(0, help.find("\n\n")), "\n", " ");
  Sarif rule{{"id", name},
             {"shortDescription", sarif_message(summary)},
             {"fullDescription", sarif_message(help.empty() ? summary : first_paragraph)},
             {"help", sarif_message(help + "\n\n" + example)}};
  rule["help"]["markdown"] = rule["help"]["text"];
  return rule;
}

/// A run with an internal error has not succeeded, so that its lack of results does not read as a pass.
Sarif sarif_invocation(const std::vector<FileFindings>& files) {
  Sarif invocation{{"executionSuccessful", true}};
  for (const FileFindings& file : files) {
    for (const std::string& error : file.internal_errors) {
      invocation["executionSuccessful"] = false;
      invocation["toolExecutionNotifications"].push_back(
          {{"level", "error"}, {"message", sarif_message(file.main_file + " was not judged: " + error)}});
    }
  }
  return invocation;
}

}  // namespace

std::string sarif_log(const std::vector<FileFindings>& files, const fs::path& explanations) {
  std::vector<FindingKind> kinds;
  Sarif rules = Sarif::array(), results = Sarif::array();
  for (const FileFindings& file : files) {
    for (const Finding& finding : file.findings) {
      const std::size_t rule = std::ranges::find(kinds, finding.kind) - kinds.begin();
      if (rule == kinds.size()) rules.push_back(sarif_rule(kinds.emplace_back(finding.kind), explanations));
      results.push_back(sarif_result(file, finding, rule));
    }
  }
  Sarif run{{"tool", {{"driver", {{"name", "gridmark"}, {"version", GRIDMARK_VERSION}, {"rules", rules}}}}},
            {"columnKind", "utf16CodeUnits"},
            {"results", results}};
  run["originalUriBaseIds"][kWorkingFolder]["uri"] = uri_of(fs::current_path()) + "/";
  run["invocations"].push_back(sarif_invocation(files));
  Sarif log{{"$schema", kSarifSchema}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return json_text(log, 2);
}

}  // namespace gridmark
