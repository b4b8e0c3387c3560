#include "debug/trace/debug_run.h"

#include <fmt/format.h>

#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/sim_device.h"
#include "judge/case/case_runner.h"
#include "lab/entry_point.h"
#include "support/errors.h"

namespace gridmark {
namespace {

Build build_of(const Builder& builder, const Lab& lab, const Rubric& rubric, const Source& source) {
  const BuildResult built = builder.build(source, entry_point(lab), rubric.architecture, rubric.limits.compile_seconds);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&built)) {
    const Finding& first = findings->front();
    throw SetupError(fmt::format("there is nothing to trace, because {} does not build: {}{}", source.name,
                                 first.line == 0 ? "" : fmt::format("line {}: ", first.line), first.message));
  }
  return std::get<Build>(built);
}

Arrays contents_of(CaseArrays& arrays, const Lab& lab) {
  Arrays results(lab.arguments.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Argument& argument = lab.arguments[i];
    if (!argument.is_result()) continue;
    const std::vector<std::byte> bytes = arrays.contents(i);
    for (std::size_t at = 0; at < bytes.size() / bytes_of(argument.type); ++at)
      results[i].push_back(decode(bytes, at, argument.type));
  }
  return results;
}

}  // namespace

DebugRun::DebugRun(const Backends& backends, const Lab& lab, const Rubric& rubric, const Source& source)
    : build_(build_of(backends.builder, lab, rubric, source)),
      assignment_{lab, rubric,
                  OracleLibrary(backends.builder.build_oracle(lab.folder, backends.installation.labs_folder())),
                  backends.builder.toolkit()},
      resources_(read_resource_report(read_file(build_.resource_report()))),
      lines_(assignment_.toolkit, build_),
      image_(ptx::parse(read_file(build_.debug_ptx()), build_.source_name)) {}

Observed DebugRun::run(const Case& c, sim::Observer& observer, const sim::LineHook& on_line) {
  const Rubric& rubric = assignment_.rubric;
  const Problem problem(assignment_.lab, assignment_.oracle, c.sim_values, c.start);
  Observed observed{{problem, case_seed(rubric.seed, c.name, 0)}, {.name = c.name}};
  PrintedOutput output(rubric.limits.kept_output_bytes, rubric.limits.output_mb);
  FindingLog log;
  sim::FaultReporter faults(log);
  sim::RaceChecker races(log);
  try {
    sim::SimDevice device(image_, resources_, {rubric.architecture, rubric.limits.million_instructions * 1000000},
                          output);
    CaseArrays arrays(device, problem);
    arrays.load(observed.expectation.starting);
    Attempt attempt(assignment_, device, image_.module(), arrays.arguments(), lines_, log);
    device.observe({&faults, &races, &observer});
    device.follow_lines(on_line);
    const bool returned = attempt.run(build_, output);
    device.observe({});
    if (returned) observed.actual = contents_of(arrays, assignment_.lab);
    attempt.conclude(returned ? arrays.compare(observed.expectation, rubric.tolerance) : std::vector<Finding>(),
                     observed.run);
  } catch (const Unsupported& unsupported) {
    observed.run.outcome = Outcome::unjudged;
    observed.run.findings = {unsupported_finding(unsupported.what())};
  }
  observed.run.output = output.text();
  return observed;
}

}  // namespace gridmark
