#include "report/lab_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/phrases.h"
#include "score/measures.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr double kNoticeableError = 1e-30;
constexpr std::string_view kOpeningMark = "<!-- rubric -->", kClosingMark = "<!-- /rubric -->";

/// Escapes an instructor's text for a cell of a Markdown table.
std::string escaped(std::string_view words) {
  std::string text;
  for (const char c : words) {
    if (contains("\\`*_[]<>|&$~", {&c, 1})) text += '\\';
    text += c == '\n' || c == '\r' ? ' ' : c;
  }
  return text;
}

/// "31x33,steps=2", or for a case with a name of its own, "plate (128x128, steps=1000, in the simulator steps=10)".
std::string case_text(const Lab& lab, const Case& c) {
  const Function& function = function_of(lab, c);
  std::vector<std::string> details;
  if (const std::string size = function.size_name(c.values);
      !c.name.starts_with(size) && !c.name.starts_with(function.name + ":" + size)) {
    details.push_back(size);
    if (function.steps) details.push_back(fmt::format("steps={:.0f}", c.values[*function.steps]));
  }
  for (std::size_t i = 0; i < c.values.size(); ++i) {
    if (c.sim_values[i] != c.values[i])
      details.push_back(fmt::format("in the simulator {}={:.10g}", function.arguments[i].name, c.sim_values[i]));
  }
  return escaped(details.empty() ? c.name : fmt::format("{} ({})", c.name, fmt::join(details, ", ")));
}

std::string selection_text(const Criterion& criterion, const Rubric& rubric) {
  if (criterion.cases.size() == rubric.cases.size()) return "every case";
  std::vector<std::string> names;
  for (const std::size_t index : criterion.cases) {
    if (!rubric.cases[index].hidden) names.push_back(escaped(rubric.cases[index].name));
  }
  if (const std::size_t hidden = criterion.cases.size() - names.size(); hidden > 0)
    names.push_back(counted(hidden, "hidden case"));
  return fmt::to_string(fmt::join(names, "; "));
}

std::string requirement_text(const Requirement& wanted) {
  const bool more_is_better = wanted.full > wanted.zero;
  return fmt::format("{} {:.10g} {} (no points at {:.10g}{})", more_is_better ? "at least" : "at most", wanted.full,
                     phrase_of(wanted.measure), wanted.zero,
                     !more_is_better   ? " or more"
                     : wanted.zero > 0 ? " or less"
                                       : "");
}

std::string demand_text(const Criterion& criterion) {
  if (criterion.kind == CriterionKind::correctness) return "the results are right";
  if (criterion.kind == CriterionKind::safety) return "the results are right, and no finding is an error";
  std::vector<std::string> demands(criterion.requirements.size());
  std::ranges::transform(criterion.requirements, demands.begin(), requirement_text);
  return fmt::to_string(fmt::join(demands, ", and "));
}

std::string criteria_text(const Rubric& rubric) {
  std::string text = "| Criterion | Points | For full points | Judged on |\n|---|---|---|---|\n";
  for (const Criterion& criterion : rubric.criteria) {
    text += fmt::format("| {} | {}{} | {} | {} |\n", escaped(criterion.title), points_text(criterion.points),
                        criterion.extra ? " extra" : "", demand_text(criterion), selection_text(criterion, rubric));
  }
  if (rubric.manual_points > 0)
    text += fmt::format("| the staff's own marks | {} | | |\n", points_text(rubric.manual_points));
  text += "\nA criterion's cases have equal shares of its points.";
  if (std::ranges::any_of(rubric.criteria, [](const Criterion& c) { return !c.requirements.empty(); })) {
    text +=
        " A measure earns points only where the results are right,\n"
        "and in a straight line between its two thresholds. Of several measures, the one met least decides.";
  }
  if (std::ranges::count(rubric.criteria, CriterionKind::speed, &Criterion::kind) > 0)
    text += "\nSpeed is measured against the staff's solution on the same GPU, so it waits for the staff's run.";
  return text + "\n";
}

/// What the lab itself grants its results, as sentences.
std::string slack_text(const Lab& lab) {
  std::set<std::string> sentences;
  for (const Function& function : lab.functions) {
    for (const Argument& argument : function.arguments) {
      const auto [absolute, relative] = argument.matching.slack;
      std::vector<std::string> parts;
      if (absolute > kNoticeableError) parts.push_back(fmt::format("{:g}", absolute));
      if (relative > 0) parts.push_back(fmt::format("{:g} of its right value", relative));
      const std::string what =
          argument.memory == Memory::returned ? "The return value" : "An element of `" + argument.name + "`";
      if (!parts.empty()) sentences.insert(fmt::format("{} may be off by {}.\n", what, fmt::join(parts, " plus ")));
    }
  }
  return fmt::to_string(fmt::join(sentences, ""));
}

std::string tolerance_text(const Lab& lab, const Tolerance& tolerance) {
  const auto only_moves = [](const Function& function) { return function.work != Work::arithmetic; };
  const auto has_only_integers = [](const Function& function) {
    return std::ranges::all_of(function.arguments,
                               [](const Argument& a) { return !a.is_result() || is_integer(a.type); });
  };
  if (const std::string slack = slack_text(lab); !slack.empty())
    return "**Tolerance.** " + slack + "NaN is always wrong.\n";
  if (std::ranges::all_of(lab.functions, only_moves))
    return "**Tolerance.** None: values only move, so results must be exact.\n";
  if (std::ranges::all_of(lab.functions, has_only_integers))
    return "**Tolerance.** The results are integers, which have no rounding error.\n";
  return fmt::format(
      "**Tolerance.** No element may be off by more than {:.10g} units, and the root mean square error may not pass "
      "{:.10g}.\nA unit is the rounding error that honest arithmetic leaves in this lab. NaN is always wrong.\n",
      tolerance.largest, tolerance.rms);
}

std::string limits_text(const Limits& limits) {
  return fmt::format(
      "**Limits.** Compiling may take {} s. Each case may take {} million warp instructions in the simulator, {} s on "
      "a\nGPU, {} s of host code, {} CUDA calls, {} MB of host and {} MB of device memory, and may print {} MB.\n",
      limits.compile_seconds, limits.million_instructions, limits.gpu_seconds, limits.host_seconds, limits.calls,
      limits.host_memory_mb, limits.device_memory_mb, limits.output_mb);
}

std::string late_text(const LatePolicy& late) {
  return fmt::format("**Late work** loses {:.10g}% a day, and {:.10g}% at most. It is due at {}{}.\n",
                     late.percent_per_day, late.most_percent, to_text(late.due),
                     late.grace_minutes > 0 ? ", with " + counted(late.grace_minutes, "minute") + " of grace" : "");
}

std::string rubric_cases_text(const Lab& lab, const Rubric& rubric) {
  struct Row {
    std::string group;
    std::vector<std::string> cases;
  };
  std::vector<Row> rows;
  for (const Case& c : rubric.cases) {
    if (c.hidden) continue;
    const std::string group = escaped(c.group) + (c.large ? " (sampled, and whole on a GPU)" : "");
    const auto row = std::ranges::find(rows, group, &Row::group);
    (row == rows.end() ? rows.emplace_back(Row{group}) : *row).cases.push_back(case_text(lab, c));
  }
  std::set<std::string> sizes;
  for (const Function& function : lab.functions) {
    std::vector<std::string> axes;
    for (const std::size_t axis : function.size) axes.push_back(function.arguments[axis].name);
    sizes.insert(fmt::format("`{}`", fmt::join(axes, " x ")));
  }
  std::string text = fmt::format("**Cases.** A size is {}.", fmt::join(sizes, " or "));
  if (const auto hidden = std::ranges::count(rubric.cases, true, &Case::hidden); hidden > 0)
    text += fmt::format(" The staff's run adds {}.", counted(hidden, "hidden case"));
  text += "\n\n| Group | Cases |\n|---|---|\n";
  for (const Row& row : rows) text += fmt::format("| {} | {} |\n", row.group, fmt::join(row.cases, "; "));
  return text;
}

}  // namespace

std::string with_rubric(const std::string& lab_text, const Lab& lab, const Rubric& rubric) {
  const std::size_t opening = lab_text.find(kOpeningMark);
  if (opening == std::string::npos) return lab_text;
  const std::size_t closing = lab_text.find(kClosingMark, opening);
  if (closing == std::string::npos)
    throw SetupError(fmt::format("the text of {} has `{}` but no `{}` after it", lab.id, kOpeningMark, kClosingMark));
  const std::string section = fmt::format(
      "\n\n{}\n{}\n{}\n{}{}\n", criteria_text(rubric), tolerance_text(lab, rubric.tolerance),
      limits_text(rubric.limits), rubric_cases_text(lab, rubric), rubric.late ? "\n" + late_text(*rubric.late) : "");
  const std::string_view line_end = contains(lab_text, "\r\n") ? "\r\n" : "\n";
  return fmt::format("{}{}{}", lab_text.substr(0, opening + kOpeningMark.size()),
                     fmt::join(split(section, '\n'), line_end), lab_text.substr(closing));
}

}  // namespace gridmark
