#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/excerpt.h"
#include "report/page_parts.h"
#include "report/profile_phrases.h"
#include "report/profile_report.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kCostliestLines = 6;

/// Names and quotes the lines of a source, by a LineTable's numbers.
struct LineQuoter {
  const std::string& file_name;
  const Source& source;
  LineTable table = line_table_of(source);
  SourceLines lines = source_lines(source);

  std::string code(int number) const {
    const FileLine place = table.place_of(number);
    const auto file = lines.find(place.file);
    if (file == lines.end() || place.line < 1 || place.line > std::ssize(file->second)) return "";
    const std::string& text = file->second[place.line - 1];
    return text.substr(std::min(text.find_first_not_of(' '), text.size()), kLongestQuotedLine);
  }

  std::string advice(const Advice& piece, const Profile& profile) const {
    const FileLine place = table.place_of(piece.line);
    const std::string file = place.file.empty() ? file_name : (fs::path(file_name).parent_path() / place.file).string();
    std::string text =
        fmt::format("{}{}: advice[{}]: {}\n", file, place.line == 0 ? "" : fmt::format(":{}:1", place.line),
                    name_of(piece.topic), piece.message);
    if (place.line != 0) text += fmt::format("{:4} | {}\n", place.line, code(piece.line));
    return text + fmt::format("     = help: {}\n     = cost: {}\n", piece.help, worth_text(piece, profile));
  }
};

std::string kernel_text(const Profile& profile, std::size_t place, const LineTable& table) {
  const KernelProfile& kernel = profile.workload.kernels[place];
  const KernelEstimate& estimate = profile.estimate.kernels[place];
  std::string text = fmt::format("{}, {}: {}\n", kernel.name, table.describe(kernel.line), ms_text(estimate.ms));
  for (const auto& [label, fact] : kernel_facts(kernel, estimate, profile.card))
    text += fmt::format("  {:10} {}\n", label, fact);
  std::vector<std::string> parts;
  for (const Bound part : busy_parts(estimate))
    parts.push_back(fmt::format("{} {:.0f}%", bound_text(part), percent_of(estimate[part], estimate.ms)));
  parts.resize(std::min<std::size_t>(parts.size(), 4));
  return text + fmt::format("  {:10} {}\n\n", "busiest", fmt::join(parts, ", "));
}

std::string costliest_lines_text(const Profile& profile, const LineQuoter& quoter) {
  std::string text;
  for (const LineCost& cost : std::span(profile.lines).first(std::min(profile.lines.size(), kCostliestLines))) {
    const double percent = percent_of(cost.ms, profile.estimate.ms);
    if (percent < 1) break;
    text += fmt::format("  {:3.0f}%  {}: {}\n", percent, quoter.table.describe(cost.line), quoter.code(cost.line));
    if (const std::string work = line_work_text(cost.work); !work.empty()) text += "        " + work + "\n";
  }
  return text.empty() ? "" : "costliest lines, by their share of the time:\n" + text + "\n";
}

}  // namespace

std::string profile_text(const Profile& profile, const std::string& file_name, const Source& source) {
  const LineQuoter quoter{file_name, source};
  std::string text;
  if (profile.has_estimate()) {
    const std::vector<std::size_t> shown = notable_kernels(profile);
    for (const std::size_t place : shown) text += kernel_text(profile, place, quoter.table);
    if (const std::size_t others = profile.workload.kernels.size() - shown.size(); others > 0)
      text += counted(others, "other launch shape") + ", with less of the time; --json lists all\n\n";
    if (profile.workload.transfers.count > 0)
      text += "copies and fills: " + ms_text(profile.estimate.transfers_ms) + "\n\n";
    text += costliest_lines_text(profile, quoter);
    for (const Advice& piece : profile.advice) text += quoter.advice(piece, profile) + "\n";
    text += fmt::format("{}, case {}, {}\n  estimated: {} {}, bound by {}\n", file_name, profile.case_name,
                        method_text(profile.workload), ms_text(profile.estimate.ms), estimated_on_text(profile.card),
                        bound_text(profile.estimate.bound));
  } else {
    text = fmt::format("{}, case {}\n  no estimate: {}\n", file_name, profile.case_name, profile.workload.obstacle);
  }
  if (profile.measured) text += "  measured:  " + measured_text(*profile.measured) + "\n";
  return printable(text);
}

std::string closing_advice(const Profile& profile, const std::string& file_name, const Source& source) {
  if (!profile.has_estimate()) return "";
  const Advice* advice = most_useful(profile.advice, profile.estimate.ms);
  if (advice != nullptr) return printable("\n" + LineQuoter{file_name, source}.advice(*advice, profile));
  return printable(fmt::format("speed: case {} would take about {} {}, bound by {}; `gridmark profile` shows where\n",
                               profile.case_name, ms_text(profile.estimate.ms), estimated_on_text(profile.card),
                               bound_text(profile.estimate.bound)));
}

}  // namespace gridmark
