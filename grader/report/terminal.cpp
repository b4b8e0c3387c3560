#include "report/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "report/excerpt.h"
#include "report/hint_text.h"
#include "report/phrases.h"
#include "score/criterion.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kFirstFindings = 3;
constexpr std::size_t kOutputLines = 5;

/// The values are ANSI colour codes.
enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };

std::string coloured(std::string_view words, Colour colour, TerminalStyle style) {
  return style.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), words) : std::string(words);
}

/// Collects the text of a report. All text but gridmark's own coloured words passes through printable().
struct TerminalWriter {
  const Result& result;
  std::string file_name;
  const Source& source;
  TerminalStyle style;
  SourceLines lines = source_lines(source);
  std::string text;

  void put(std::string_view words) { text += printable(words); }
  void put(std::string_view words, Colour colour) { text += coloured(words, colour, style); }

  void put_findings() {
    for (const std::string& internal_error : result.internal_errors) {
      put("not judged", Colour::yellow);
      put(": " + internal_error + "\n  this says nothing about the code\n\n");
    }
    std::size_t shown = 0, left_out = 0;
    for (const Finding& finding : result.findings) {
      if (!style.all_findings && (finding.follows || shown == kFirstFindings)) {
        left_out += finding.follows ? 0 : 1;
        continue;
      }
      put_finding(finding);
      ++shown;
    }
    if (left_out > 0) put(counted(left_out, "more finding") + "; --all shows every one\n\n");
    if (!style.all_findings) put_effects();
    put_compiler_warnings();
    if (result.hint_sought) put("hint: " + hint_text(result) + "\n\n");
    if (style.offers_hint) put("if you are stuck, --hint tries small edits, and says on which line one helps\n\n");
  }

  void put_effects() {
    bool has_any = false;
    for (const Finding& finding : result.findings) {
      if (!finding.follows) continue;
      if (!std::exchange(has_any, true)) put("most likely an effect of the above:\n");
      put(fmt::format("  {}[{}]: {}\n", name_of(finding.severity), name_of(finding.kind), finding.message));
    }
    if (has_any) put("\n");
  }

  void put_compiler_warnings() {
    const std::vector<CompilerWarning>& warnings = result.compiler_warnings;
    const std::size_t shown = style.all_findings ? warnings.size() : std::min(warnings.size(), kFirstFindings);
    for (std::size_t i = 0; i < shown; ++i) {
      put(place_text(warnings[i].file, warnings[i].line, {}));
      put("warning[nvcc]", Colour::yellow);
      put(": " + warnings[i].message + "\n");
    }
    if (shown < warnings.size())
      put(counted(warnings.size() - shown, "more warning") + " of nvcc; --all shows every one\n");
    if (shown > 0) put("\n");
  }

  std::string shown_name(const std::string& file) const {
    return file.empty() ? file_name : (fs::path(file_name).parent_path() / file).string();
  }

  /// "file:line:column: ", or as much of that as is known.
  std::string place_text(const std::string& file, int number, const std::vector<QuotedLine>& quoted) const {
    if (number == 0) return shown_name(file) + ": ";
    const auto line = std::ranges::find_if(
        quoted, [&](const QuotedLine& candidate) { return candidate.file == file && candidate.number == number; });
    const int column = line == quoted.end() ? 1 : columns_of(*line, source, style.columns).begin;
    return fmt::format("{}:{}:{}: ", shown_name(file), number, column);
  }

  void put_quoted(const QuotedLine& line, Colour colour) {
    const std::string_view code = line.text;
    put(fmt::format("{:4} | {}\n     | {:{}}", line.number, code, "", display_width(code.substr(0, line.from))));
    put(std::string(display_width(code.substr(line.from, line.to - line.from)), '^'), colour);
    put((line.label.empty() ? "" : " " + line.label) + "\n");
  }

  void put_finding(const Finding& finding) {
    const Colour colour = finding.severity == Severity::error ? Colour::red : Colour::yellow;
    const std::vector<QuotedLine> quoted = excerpt(finding, lines);
    put(place_text(finding.file, finding.line, quoted));
    put(fmt::format("{}[{}]", name_of(finding.severity), name_of(finding.kind)), colour);
    put(": " + finding.message + "\n");
    std::string file = finding.file;
    for (const QuotedLine& line : quoted) {
      if (line.file != std::exchange(file, line.file))
        put(place_text(file, line.number, quoted) + "note: " + (line.label.empty() ? "see also" : line.label) + "\n");
      put_quoted(line, colour);
    }
    for (const CompilerWarning& warning : finding.warnings) put("     = nvcc warns: " + warning_text(warning) + "\n");
    if (!finding.cause.empty()) put("     = cause: " + finding.cause + "\n");
    if (!finding.case_name.empty()) put("     = in " + cases_text(finding) + "\n");
    if (finding.kind == FindingKind::crash) put_output(finding.case_name);
    if (!finding.note.empty()) put("     = note: " + finding.note + "\n");
    put("     = help: " + finding.help + "\n\n");
  }

  void put_output(const std::string& case_name) {
    const auto c = std::ranges::find(result.cases, case_name, &CaseResult::name);
    if (c == result.cases.end()) return;
    std::vector<std::string> output = split(c->output, '\n');
    std::erase(output, "");
    for (std::size_t i = output.size() - std::min(output.size(), kOutputLines); i < output.size(); ++i) {
      put("     = it printed: " + output[i].substr(0, kLongestQuotedLine) + "\n");
    }
  }

  /// After an error much may not have run, and the error is what to look at.
  void put_unchecked() {
    if (has_error(result.findings)) return;
    const std::vector<std::string> parts = unchecked_texts(result);
    for (const std::string& part : parts) put("not checked: " + part + "\n");
    if (!parts.empty()) put("\n");
  }

  void put_sheet() {
    std::size_t width = 0;
    for (const CriterionResult& criterion : result.criteria) width = std::max(width, criterion.title.size());
    for (const CriterionResult& criterion : result.criteria) {
      if (criterion.extra && criterion.points == 0) continue;
      put(fmt::format("  {:{}}  {:>10}  {}\n", criterion.title, width, criterion_points_text(criterion),
                      criterion.detail));
      if (!criterion.hint.empty()) put("    hint: " + criterion.hint + "\n");
    }
  }

  void put_times() {
    for (const CaseResult& c : result.cases) {
      if (!c.timing || c.timing->status != TimingStatus::measured) continue;
      put(fmt::format("  {}: {}\n", c.resized_to.empty() ? c.name : c.resized_to, timing_text(c, result.peaks)));
    }
    put("\n");
  }
};

std::string points_of(double points) { return fmt::format("{:.10g} point{}", points, points == 1 ? "" : "s"); }

}  // namespace

std::string verdict_word(Verdict verdict, TerminalStyle style) {
  const Colour colour = verdict == Verdict::pass   ? Colour::green
                        : verdict == Verdict::fail ? Colour::red
                                                   : Colour::yellow;
  return coloured(name_of(verdict), colour, style);
}

std::string findings_report(const Result& result, const std::string& file_name, const Source& source,
                            TerminalStyle style) {
  TerminalWriter writer{result, file_name, source, style};
  writer.put_findings();
  return writer.text;
}

std::string terminal_report(const Result& result, const std::string& file_name, const Source& source,
                            TerminalStyle style) {
  TerminalWriter writer{result, file_name, source, style};
  writer.put_findings();
  writer.put_unchecked();
  if (result.verdict != Verdict::unjudged) {
    writer.put_sheet();
    writer.put_times();
  } else if (const std::string cases = gpu_cases_text(result); !cases.empty()) {
    writer.put("  " + cases + "\n");
    writer.put_times();
  }
  writer.put(file_name + ": ");
  writer.text += verdict_word(result.verdict, style);
  writer.put(fmt::format(", {}, {}\n", score_text(result), backend_text(result)));
  return writer.text;
}

std::string what_remains(const Rubric& rubric, std::optional<int> staff_cases, const Evidence& evidence,
                         const Result& result) {
  bool speed_remains = false;
  double speed_points = 0, hidden_points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    const double points = criterion.extra ? 0 : criterion.points;
    if (criterion.kind == CriterionKind::speed && !speed_obstacle(evidence).empty()) {
      speed_remains = true;
      speed_points += points;
    } else if (criterion.cases.empty()) {
      hidden_points += points;
    }
  }

  std::vector<std::string> parts;
  if (staff_cases && *staff_cases > 0) {
    parts.push_back(counted(*staff_cases, "hidden case") +
                    (hidden_points > 0 ? " (which alone decide " + points_of(hidden_points) + ")" : ""));
  }
  if (!result.cases_not_run.empty()) parts.push_back(counted(result.cases_not_run.size(), "large case"));
  if (speed_remains) parts.push_back(speed_points > 0 ? "speed (" + points_of(speed_points) + ")" : "speed");
  if (parts.empty()) return "";
  const char* run = staff_cases                        ? "the staff's run"
                    : evidence.has_reference           ? "a run on a GPU"
                    : evidence.backend == Backend::gpu ? "a run with the reference"
                                                       : "a run on a GPU with the reference";
  return fmt::format("left for {}, which can change the score: {}{}{}\n", run,
                     fmt::join(parts.begin(), parts.end() - 1, ", "), parts.size() > 1 ? " and " : "", parts.back());
}

}  // namespace gridmark
