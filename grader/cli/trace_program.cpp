#include "cli/chosen_programs.h"
#include "cli/trace_query.h"
#include "debug/trace/element_trace.h"
#include "debug/trace/thread_trace.h"
#include "judge/whole_program/sanitize.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

ChosenProgram program_to_trace(const TraceOptions& options) {
  const std::string no_main =
      " is not a folder that `repro` wrote, or a program with a main(); to trace a submission, add --size or --case";
  if (fs::is_directory(options.files[0])) throw SetupError(options.files[0] + no_main);
  std::vector<ChosenProgram> programs = choose_programs(options);
  if (!defines_main(programs[0].source.source.text)) throw SetupError(options.files[0] + no_main);
  if (programs.size() > 1)
    throw SetupError(options.files[0] + " has " + counted(programs.size(), "program") +
                     "; save the one to trace as a .cu file");
  if (!options.lab.empty() || !options.rubric.empty() || options.steps != 0 || options.readable)
    throw SetupError("to trace a submission, add --size or --case");
  return std::move(programs[0]);
}

class ProgramTrace {
 public:
  ProgramTrace(ProgramSimulator& program, const Source& source, const sim::WorkBound& bound)
      : program_(program), source_(source), sanitized_(sanitize(program, {.bound = bound})) {
    sanitized_.debug_bound.budget = bound.budget;
    run_again(watching_types(types_));
  }

  const ProgramRun& run() const { return sanitized_.run; }

  TraceQuery first_finding() {
    const Rerun rerun = [&](const Watch& watch) { return run_again(watch).log.settle(false); };
    return default_query(sanitized_.unnamed_findings, [&](const Finding& finding) {
      std::optional<FaultSite> site = find_fault_site(rerun, values(), finding);
      if (!site || site->element.empty()) return site;
      site->element = sanitized_.names.with_short_names(site->element);
      return site;
    });
  }

  std::string text(const TraceQuery& query) {
    if (query.element) return line_table_of(source_).with_files(element_text(query));
    ThreadTrace trace(values(), query.thread, query.block.value_or(Dim3{0, 0, 0}), query.launch);
    const AllocationNames names =
        run_again({{&trace}, std::bind_front(&ThreadTrace::on_line, &trace), Code::debug, query.schedule}).names;
    return names.with_short_names(trace.text({}, source_));
  }

 private:
  ValueReader values() const { return ValueReader(types_); }

  ProgramFacts run_again(const Watch& watch) {
    return program_.run({watch.code, sanitized_.debug_bound, watch.observers, watch.on_line, watch.schedule});
  }

  std::string element_text(const TraceQuery& query) {
    Element element = query.element.value();
    const std::map<std::string, std::string> labels = sanitized_.names.labels();
    if (labels.contains(element.array)) element.array = labels.at(element.array);
    ElementTrace trace(values(), element, query.block, query.launch);
    trace.known_as = [&](const std::string& label) { return sanitized_.names.with_short_names(label); };
    run_again({.observers = {&trace}, .schedule = query.schedule});
    return trace.text({});
  }

  ProgramSimulator& program_;
  const Source& source_;
  ArrayTypes types_;
  Sanitized sanitized_;
};

}  // namespace

ExitCode trace_program(const Context& context, const TraceOptions& options) {
  const std::optional<TraceQuery> chosen = query_in(options);
  ChosenProgram program = program_to_trace(options);
  const Source& source = program.source.source;
  ProgramRunner runner(context, options);
  auto loaded = runner.load(program);
  if (const auto* errors = std::get_if<std::vector<Finding>>(&loaded)) {
    throw SetupError("there is nothing to trace, because " + program.name +
                     " does not build: " + finding_line(placed(*errors, line_table_of(source)).front()));
  }
  ProgramTrace trace(std::get<ProgramSimulator>(loaded), source, runner.bound());
  const TraceQuery query = chosen ? *chosen : trace.first_finding();
  const std::vector<Finding>& findings = trace.run().findings;
  context.console.print(printable(source.name + ", built with -G\n" + query.reason + "\n" + trace.text(query) +
                                  findings_text(findings, source, trace.run().sample.has_value())));
  return !has_error(findings) && !trace.run().exit_status ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
