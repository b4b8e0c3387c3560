#include "debug/repro/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "debug/repro/sanitizer.h"
#include "debug/trace/formatting.h"
#include "debug/trace/query.h"
#include "lab/case_values.h"
#include "report/terminal.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostOtherFindings = 4;

constexpr std::string_view kReadme = R"(# {lab} at {size}

{summary}
{advice}| Command | Does |
|---|---|
| `make` | builds `repro`, and `repro-debug` with `-G`; needs nvcc, but no GPU |
| `make run` | runs the case, prints the first wrong element, and fails if there is one |
| `make sanitize` | runs compute-sanitizer: {tools}. It stops at the first to report an error; each is a target too |
| `make debug` | starts cuda-gdb, and stops at {stop} |
| `make profile` | runs Nsight Compute on the first four launches |

The sanitizer runs the `-G` build, on which gridmark judges safety: the optimiser can hide a fault, as by dropping a load
whose value goes unused. `make NVCC=/path/to/nvcc` names the compiler, and `make clean all ARCH=75 CARDS=75` builds for
an older card.
{trace}
`student/` holds the student's files, unchanged; **`make` builds and runs them with your own rights**, outside gridmark's
sandbox. `driver/` makes the same inputs as gridmark, fills outputs and scratch with NaN, and checks the results on the
CPU with the same tolerances. `result.json` holds this case for `gridmark trace`, and its seed gives the inputs of every
other case. Keep the folder among the staff.
)";

std::string status_text(const SavedResult& saved, const Reproduction& r) {
  const std::string& name = r.original.name;
  const std::string rerun = (r.original.large && r.result.card.empty() ? "a sample of case " : "case ") + name;
  switch (r.status) {
    case RerunStatus::reproduced:
      return fmt::format("{} came back, in {}",
                         r.finding && r.finding->severity == Severity::error ? "the failure" : "it",
                         r.is_build_finding() ? "the build" : rerun);
    case RerunStatus::similar_in_simulator:
      return "case " + name + " needs a GPU, and none is in use here; but the simulator shows a failure of that kind";
    case RerunStatus::other_in_simulator:
      return "case " + name + " needs a GPU, and none is in use here; but a sample of its blocks shows another error";
    case RerunStatus::needs_gpu:
      return fmt::format("not rerun: case {} needs a GPU, and none is in use here{}", name,
                         r.sizes_tried > 0 ? "; the simulator showed nothing like it" : "");
    case RerunStatus::not_reproduced:
      return fmt::format("the failure did not come back in {}{}", rerun,
                         r.finding ? ", but the rerun shows something else" : "");
    default:
      if (r.finding) return "nothing was reported in case " + name + ", but the rerun shows something";
      if (r.result.verdict == Verdict::unjudged) return "case " + name + " could not be judged here";
      return fmt::format("there is no failure to reproduce: {}{} passes here",
                         saved.result.verdict == Verdict::pass ? "the file passed, and " : "", rerun);
  }
}

std::string reduction_text(const Reproduction& r) {
  if (!r.finding || r.is_build_finding()) return "";
  const char* ending = r.cut_short ? "; the search was cut short, so a smaller one may fail too" : "";
  if (r.smallest.name == r.original.name) {
    if (r.sizes_tried == 0) return "that is the smallest size there is\n";
    return fmt::format("no smaller case shows it ({} tried{}){}\n", r.sizes_tried,
                       r.smallest.large && r.result.card.empty() ? ", the larger ones by samples" : "", ending);
  }
  return fmt::format("the smallest case found to show it is {} ({} tried){}{}{}\n", r.smallest.name, r.sizes_tried,
                     r.smallest.large && r.result.card.empty() ? ", in a sample of its blocks" : "",
                     sanitizer_sees(*r.finding, r.site) ? ", where compute-sanitizer should see it too" : "", ending);
}

std::string site_text(const std::optional<FaultSite>& site) {
  if (!site || site->launch == 0) return "";
  return fmt::format("where: launch {}, block {}, thread {}{}\n", site->launch, position_text(site->block),
                     position_text(site->thread), site->element.empty() ? "" : ", at " + site->element);
}

std::string indented(const std::string& text) {
  std::string block;
  for (const std::string& line : split(text, '\n')) block += line.empty() ? "\n" : "    " + line + "\n";
  while (block.ends_with("\n\n")) block.pop_back();
  return block;
}

}  // namespace

std::string summary_of(const SavedResult& saved, const Reproduction& r) {
  std::string text;
  for (const std::string& internal_error : saved.result.internal_errors)
    text += "reported: not judged: " + internal_error + "\n";
  if (r.reported) text += "reported: " + finding_line(*r.reported) + "\n";
  text += status_text(saved, r) + "\n" + reduction_text(r);
  for (const std::string& internal_error : r.result.internal_errors) text += "not judged: " + internal_error + "\n";
  if (!r.finding) return printable(text);

  if (r.switched) text += "it is shown here by a neighbouring access, which compute-sanitizer is surer to see\n";
  text +=
      "\n" + findings_report({.cases = r.result.cases, .findings = {*r.finding}}, saved.source.name, saved.source, {});
  while (text.ends_with("\n\n")) text.pop_back();
  text += site_text(r.site);
  std::size_t others = 0;
  for (const Finding& other : r.result.findings) {
    if (!same_cause(other, *r.finding) && ++others <= kMostOtherFindings) text += "also: " + finding_line(other) + "\n";
  }
  if (others > kMostOtherFindings) text += fmt::format("and {} more in result.json\n", others - kMostOtherFindings);
  return printable(text);
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("_-./,", std::string(1, letter));
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::vector<std::string> trace_options(const Finding& finding, const FaultSite& site) {
  const std::string block = site.block == Dim3{0, 0, 0} ? "" : " --block " + position_text(site.block);
  const std::string launch = site.launch > 1 ? fmt::format(" --launch {}", site.launch) : "";
  const bool is_in_one_launch = finding.kind == FindingKind::race && site.kind != SiteKind::streams;
  std::vector<std::string> options;
  if (!site.element.empty()) {
    options.push_back("--element " + shell_word(site.element) + (site.memory == MemoryKind::shared ? block : "") +
                      (is_in_one_launch ? launch : ""));
  }
  if (site.launch != 0) options.push_back("--thread " + position_text(site.thread) + block + launch);
  for (std::string& option : options) option += site.schedule == sim::Schedule::reversed ? " --reverse" : "";
  return options;
}

std::vector<std::string> trace_commands(const Reproduction& r, const std::string& folder) {
  if (r.is_build_finding()) return {};
  const std::string start = "gridmark trace " + shell_word(folder) + " ";
  if (!r.finding || !r.site) return {start + "--thread 0"};
  std::vector<std::string> commands = trace_options(*r.finding, *r.site);
  for (std::string& command : commands) command.insert(0, start);
  return commands;
}

std::string make_command(const Reproduction& r, const std::string& folder) {
  using enum FindingKind;
  std::string make = "make -C " + shell_word(folder);
  if (!r.finding) return make + " run    # on a GPU";
  const FindingKind kind = r.finding->kind;
  if (kind == compile_error || kind == missing_entry) return make;
  if (kind == forbidden) return "# read the file before you run it: the folder has no sandbox";
  const bool is_stray =
      is_one_of(kind, {out_of_bounds, misaligned}) && (!r.site || r.site->kind != SiteKind::subscript);
  const bool fits = is_stray || sanitizer_sees(*r.finding, r.site);
  return make + (fits ? " sanitize" : " run") + "    # on a GPU";
}

std::string readme_of(const SavedResult& saved, const Reproduction& r) {
  const std::optional<Finding>& finding = r.main_finding();
  std::string advice;
  if (finding && (r.finding || r.status == RerunStatus::needs_gpu)) advice = sanitizer_advice(*finding, r.site) + "\n";
  if (is_beyond_simulator(saved.lab, r.smallest)) advice += "At this size, the check on the CPU may take minutes.\n";
  std::string trace;
  for (const std::string& command : trace_commands(r, ".")) trace += command + "\n";
  if (!trace.empty()) trace = "\nWithout a GPU, in the simulator:\n\n" + indented(printable(trace));
  return fmt::format(
      kReadme, fmt::arg("lab", saved.lab.id),
      fmt::arg("size", default_case_name(saved.lab, r.smallest, r.smallest.values)),
      fmt::arg("summary", indented(summary_of(saved, r))), fmt::arg("advice", advice.empty() ? "" : advice + "\n"),
      fmt::arg("tools", fmt::format("{}", fmt::join(sanitizer_tools(finding), ", "))),
      fmt::arg("stop", finding && finding->line != 0 ? lines_in_words({.line = finding->line, .file = finding->file})
                                                     : "`" + function_of(saved.lab, r.smallest).name + "`"),
      fmt::arg("trace", trace));
}

}  // namespace gridmark
