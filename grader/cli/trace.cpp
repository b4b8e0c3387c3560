#include <fmt/format.h>

#include <algorithm>

#include "cli/common_options.h"
#include "debug/repro/folder.h"
#include "debug/trace/element_trace.h"
#include "debug/trace/thread_trace.h"
#include "lab/case_values.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostFindings = 5;

struct TracedCase {
  Lab lab;
  Rubric rubric;
  Source source;
  Case c;
};

/// The case in a folder that `repro` wrote, with any change that --size or --steps makes.
TracedCase case_in_folder(const Installation& installation, const TraceOptions& options) {
  const SavedResult saved = read_saved_result(installation, options, case_file(options.target));
  const Lab& lab = saved.lab;
  TracedCase target{lab, saved.rubric,
                    read_student_source(installation, student_folder(options.target) / lab.file_name(), lab),
                    saved.rubric.cases[0]};
  if (options.size.empty() && options.steps == 0) return target;

  std::vector<std::string> settings;
  for (std::size_t i = 0; i < lab.arguments.size(); ++i) {
    if (is_setting(lab, i) && (i != lab.steps || options.steps == 0))
      settings.push_back(fmt::format("{}={}", lab.arguments[i].name, target.c.sim_values[i]));
  }
  const std::string size = options.size.empty() ? lab.size_name(target.c.values) : options.size;
  const std::string start = target.c.start;
  target.c = single_case(lab, target.rubric, size, options.steps, settings);
  target.c.start = start;
  return target;
}

TracedCase case_of_file(const Installation& installation, const TraceOptions& options) {
  if (options.size.empty())
    throw SetupError(options.target + " is not a folder that `repro` wrote; to trace a submission, add --size");
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.target));
  const Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  return {lab, rubric, read_student_source(installation, options.target, lab),
          single_case(lab, rubric, options.size, options.steps, {})};
}

std::string findings_text(std::vector<Finding> findings) {
  if (findings.empty()) return "\nthis run has no findings\n";
  std::ranges::stable_sort(findings, {}, [](const Finding& f) {
    return std::pair(rank_in(kMostSevereFirst, f.severity), rank_in(kFixOrder, f.kind));
  });
  std::string text = "\nthe findings of this run, in all threads:\n";
  for (std::size_t i = 0; i < std::min(findings.size(), kMostFindings); ++i)
    text += "  " + finding_line(findings[i]) + "\n";
  return findings.size() > kMostFindings ? text + fmt::format("  and {} more\n", findings.size() - kMostFindings)
                                         : text;
}

}  // namespace

ExitCode run_trace(const Context& context, const TraceOptions& options) {
  const Dim3 thread = parse_position(options.thread.empty() ? "0" : options.thread, "--thread");
  const Dim3 block = parse_position(options.block.empty() ? "0" : options.block, "--block");
  const Element element = parse_element(options.element);
  const auto [lab, rubric, source, c] = fs::exists(case_file(options.target))
                                            ? case_in_folder(context.installation, options)
                                            : case_of_file(context.installation, options);
  if (is_beyond_simulator(lab, c))
    throw SetupError("`" + c.name + "` is too much work for the simulator; give a smaller --size, or fewer --steps");

  const Backends backends(context.installation, confining_backends({Backend::sim}, options.no_sandbox));
  DebugRun debug(backends, lab, rubric, source);
  std::string text = fmt::format("{} at {}, built with -G\n\n", source.name, default_case_name(lab, c.sim_values));
  CaseRun run;
  if (options.element.empty()) {
    ThreadTrace trace(lab, thread, block, options.launch);
    run = debug.run(c, trace, std::bind_front(&ThreadTrace::on_line, &trace)).run;
    text += trace.text(source.text);
  } else {
    ElementTrace trace(lab, element, options.block.empty() ? std::nullopt : std::optional(block), options.launch);
    const Observed observed = debug.run(c, trace);
    run = observed.run;
    text += trace.text(observed);
  }
  context.console.print(printable(text + findings_text(run.findings)));
  return run.outcome == Outcome::unjudged ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
