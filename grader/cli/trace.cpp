#include <fmt/format.h>

#include "cli/chosen_case.h"
#include "cli/common_options.h"
#include "cli/readable_case.h"
#include "cli/trace_query.h"
#include "debug/repro/folder.h"
#include "debug/trace/element_trace.h"
#include "debug/trace/terms_text.h"
#include "debug/trace/thread_trace.h"
#include "lab/case_values.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

struct TracedCase {
  Lab lab;
  Rubric rubric;
  Source source;
  Case c;
};

/// The case in a folder that `repro` wrote, with any change that --size or --steps makes.
TracedCase case_in_folder(const Installation& installation, const TraceOptions& options) {
  const SavedResult saved = read_saved_result(installation, options, case_file(options.files[0]));
  const Lab& lab = saved.lab;
  TracedCase target{lab, saved.rubric,
                    read_student_source(installation, student_folder(options.files[0]) / lab.file_name(), lab),
                    saved.rubric.cases[0]};
  if (!options.case_name.empty()) throw SetupError("a folder that `repro` wrote has only one case; leave out --case");
  if (options.size.empty() && options.steps == 0) return target;

  const Function& function = function_of(lab, target.c);
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < function.arguments.size(); ++i) {
    if (is_setting(function, i) && (i != function.steps || options.steps == 0))
      settings.push_back(fmt::format("{}={}", function.arguments[i].name, target.c.sim_values[i]));
  }
  const std::string extents = options.size.empty() ? function.size_name(target.c.values) : options.size;
  target.c = choose_case(lab, target.rubric, {"", size_like(lab, target.c, extents), options.steps, settings});
  return target;
}

TracedCase case_of_file(const Installation& installation, const TraceOptions& options) {
  const Lab lab = installation.lab(lab_of_submission(installation, options, options.files[0]));
  const Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  return {lab, rubric, read_student_source(installation, options.files[0], lab),
          choose_case(lab, rubric, {options.case_name, options.size, options.steps})};
}

std::string cut_short_text(const CaseRun& run) {
  if (!run.sample || run.sample->obstacle.empty()) return "";
  return "the sample was cut short, since the simulator cannot run " + run.sample->obstacle;
}

struct Traced {
  CaseRun run;
  std::string text;
  std::string mistake;  ///< why what was asked for does not exist in this run
};

/// Keeps a mistake in the query for later, since the run may be repeated as a sample.
Traced listed(const Observed& observed, const std::function<std::string()>& listing) {
  try {
    return {observed.run, listing()};
  } catch (const SetupError& error) {
    const std::string cut_short = cut_short_text(observed.run);
    return {observed.run, "", error.what() + (cut_short.empty() ? "" : "; " + cut_short)};
  }
}

std::string right_terms_text(const DebugRun& debug, const std::optional<ArrayElement>& element,
                             const Observed& observed) {
  if (!element || !observed.element.expected) return "";
  const std::optional<Terms> terms = debug.terms_of(*element);
  return terms ? terms_text(debug.problem(), *terms)
               : "its terms are too much work to find; a smaller --size shows them\n";
}

Traced follow_element(DebugRun& debug, const Source& source, const TraceQuery& query, Element element) {
  const std::optional<ArrayElement> given = lab_element(debug.function(), debug.chosen_case(), element);
  const Argument* const array = given ? &debug.function().arguments[given->argument] : nullptr;
  ArrayTypes types;
  if (!given) {
    // A copy may fill an array before any kernel shows what it holds, so learning that takes a run of its own.
    debug.run(watching_types(types));
    const std::map<std::string, std::string> labels = debug.names().labels();
    if (labels.contains(element.array)) element.array = labels.at(element.array);
  }
  ElementTrace trace(ValueReader(debug.function(), &types), element, query.block, query.launch);
  trace.is_sampled = debug.chosen_case().large;
  trace.known_as = [&](const std::string& label) { return debug.names().with_short_names(label); };
  const Observed observed =
      debug.run({.observers = {&trace},
                 .schedule = query.schedule,
                 .element = given,
                 .extra = query.block ? std::optional(ExtraBlock{*query.block, query.launch}) : std::nullopt});
  return listed(observed, [&] {
    const std::string history = line_table_of(source).with_files(trace.text(observed, array));
    return query.reason + "\n" + history + right_terms_text(debug, given, observed);
  });
}

Traced follow_thread(DebugRun& debug, const Source& source, const TraceQuery& query) {
  const ExtraBlock extra{query.block.value_or(Dim3{0, 0, 0}), query.launch};
  ArrayTypes types;
  ThreadTrace trace(ValueReader(debug.function(), &types), query.thread, extra.block, query.launch);
  const Observed observed = debug.run({.observers = {&types, &trace},
                                       .on_line = std::bind_front(&ThreadTrace::on_line, &trace),
                                       .schedule = query.schedule,
                                       .extra = extra});
  return listed(observed,
                [&] { return query.reason + "\n" + debug.names().with_short_names(trace.text(observed, source)); });
}

Traced follow(DebugRun& debug, const Source& source, const TraceQuery& query) {
  Traced traced =
      query.element ? follow_element(debug, source, query, *query.element) : follow_thread(debug, source, query);
  for (Finding& finding : traced.run.findings) finding = debug.names().named(std::move(finding));
  return traced;
}

std::string sample_note(const CaseRun& run) {
  if (!run.sample) return "";
  const bool skips = run.sample->blocks_run < run.sample->blocks_launched;
  const std::string cut_short = cut_short_text(run);
  return fmt::format("the simulator ran {}{}\n{}", blocks_text(*run.sample),
                     skips ? "; what the others would have written is unknown" : "",
                     cut_short.empty() ? "" : cut_short + "\n");
}

}  // namespace

ExitCode run_trace(const Context& context, const TraceOptions& options) {
  const std::optional<TraceQuery> query = query_in(options);
  const bool is_reproduction = fs::exists(case_file(options.files[0]));
  if (!is_reproduction && options.size.empty() && options.case_name.empty()) return trace_program(context, options);
  if (options.files.size() > 1 || !options.include_folders.empty() || !options.definitions.empty() ||
      !context.program_arguments.empty())
    throw SetupError("more files, -I, -D and arguments are only for a whole program, which has no --size or --case");
  TracedCase target =
      is_reproduction ? case_in_folder(context.installation, options) : case_of_file(context.installation, options);
  const Backends backends(context.installation, confining_backends({Backend::sim}, options.no_sandbox));
  if (options.readable) make_readable(target.c, backends, target.lab, target.rubric, context.console);
  const auto run = [&] {
    require_whole_if_readable(target.c);
    if (options.reverse && target.c.large) throw SetupError("--reverse needs a case that the simulator runs whole");
    DebugRun debug(backends, target.lab, target.rubric, target.source, target.c);
    const auto site_of = [&](const Finding& finding) { return find_fault_site(debug, finding); };
    return follow(debug, target.source, query ? *query : default_query(debug.judge().findings, site_of));
  };
  Traced traced = run();
  if (needs_sampling(target.c, traced.run)) {
    target.c.large = true;
    traced = run();
  }
  if (!traced.mistake.empty()) throw SetupError(traced.mistake);

  const std::string heading = fmt::format("{} at {}, built with -G\n", target.source.name,
                                          default_case_name(target.lab, target.c, target.c.sim_values));
  context.console.print(printable(heading + sample_note(traced.run) + traced.text +
                                  findings_text(traced.run.findings, target.source, target.c.large)));
  return traced.run.outcome == Outcome::unjudged ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
