#include "report/terminal.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/excerpt.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kFirstFindings = 3;
constexpr std::size_t kOutputLines = 5;

enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };

class Report {
 public:
  Report(const Result& result, std::string file_name, const std::string& source, TerminalStyle style)
      : result_(result), file_name_(std::move(file_name)), lines_(source_lines(source)), style_(style) {}

  std::string findings() && {
    put_findings();
    return std::move(text_);
  }

  std::string whole() && {
    put_findings();
    if (result_.verdict != Verdict::unjudged) {
      put_sheet();
      put_times();
    } else if (const std::string cases = gpu_cases_text(result_); !cases.empty()) {
      put("  " + cases + "\n");
      put_times();
    }
    put(file_name_ + ": ");
    const Verdict verdict = result_.verdict;
    put(name_of(verdict), verdict == Verdict::pass   ? Colour::green
                          : verdict == Verdict::fail ? Colour::red
                                                     : Colour::yellow);
    put(fmt::format(", {}, {}\n", score_text(result_), backend_text(result_)));
    return std::move(text_);
  }

 private:
  void put(std::string_view text) { text_ += printable(text); }
  void put(std::string_view text, Colour colour) {
    text_ += style_.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
  }

  void put_findings() {
    for (const std::string& internal_error : result_.internal_errors) {
      put("not judged", Colour::yellow);
      put(": " + internal_error + "\n  this says nothing about the code\n\n");
    }
    const std::size_t shown =
        style_.all_findings ? result_.findings.size() : std::min(result_.findings.size(), kFirstFindings);
    for (std::size_t i = 0; i < shown; ++i) put_finding(result_.findings[i]);
    if (shown < result_.findings.size()) {
      put(counted(result_.findings.size() - shown, "more finding") + "; --all shows every one\n\n");
    }
  }

  void put_finding(const Finding& finding) {
    const Colour colour = finding.severity == Severity::error ? Colour::red : Colour::yellow;
    put(fmt::format("{}[{}]", name_of(finding.severity), name_of(finding.kind)), colour);
    put(fmt::format(": {}\n   --> {}", finding.message, file_name_));
    if (finding.line != 0) put(fmt::format(":{}", finding.line));
    put((finding.case_name.empty() ? "" : ", " + cases_text(finding)) + "\n");
    for (const QuotedLine& line : excerpt(finding, lines_)) {
      put(fmt::format("{:4} | {}\n     | {:{}}", line.number, line.text, "", line.from));
      put(std::string(line.to - line.from, '^'), colour);
      put((line.label.empty() ? "" : " " + line.label) + "\n");
    }
    if (finding.kind == FindingKind::crash) put_output(finding.case_name);
    if (!finding.note.empty()) put("     = note: " + finding.note + "\n");
    put("     = help: " + finding.help + "\n\n");
  }

  void put_output(const std::string& case_name) {
    const auto c = std::ranges::find(result_.cases, case_name, &CaseResult::name);
    if (c == result_.cases.end()) return;
    std::vector<std::string> lines = split(c->output, '\n');
    std::erase(lines, "");
    for (std::size_t i = lines.size() - std::min(lines.size(), kOutputLines); i < lines.size(); ++i) {
      put("     = it printed: " + lines[i].substr(0, kLongestQuotedLine) + "\n");
    }
  }

  void put_sheet() {
    std::size_t width = 0;
    for (const CriterionResult& criterion : result_.criteria) width = std::max(width, criterion.title.size());
    for (const CriterionResult& criterion : result_.criteria) {
      if (criterion.extra && criterion.points == 0) continue;
      put(fmt::format("  {:{}}  {:>10}  {}\n", criterion.title, width, criterion_points_text(criterion),
                      criterion.detail));
      if (!criterion.hint.empty()) put("    hint: " + criterion.hint + "\n");
    }
  }

  void put_times() {
    for (const CaseResult& c : result_.cases) {
      if (!c.timing || c.timing->status != TimingStatus::measured) continue;
      put(fmt::format("  {}: {}\n", c.resized_to.empty() ? c.name : c.resized_to, timing_text(c, result_.peaks)));
    }
    put("\n");
  }

  const Result& result_;
  std::string file_name_;
  std::vector<std::string> lines_;
  TerminalStyle style_;
  std::string text_;
};

}  // namespace

std::string terminal_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style) {
  return Report(result, file_name, source, style).whole();
}

std::string findings_report(const Result& result, const std::string& file_name, const std::string& source,
                            TerminalStyle style) {
  return Report(result, file_name, source, style).findings();
}

}  // namespace gridmark
