#include "debug/trace/debug_run.h"

#include <fmt/format.h>

#include "lab/lab_build.h"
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

Arrays contents_of(OracleArrays& arrays, const Lab& lab) {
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
    : assignment_{lab, rubric, OracleLibrary(build_oracle(backends.builder, lab, backends.installation.labs_folder())),
                  backends.builder.toolkit()},
      program_(assignment_, build_of(backends.builder, lab, rubric, source)) {}

Observed DebugRun::run(const Case& c, sim::Observer& observer, const sim::LineHook& on_line) {
  const Rubric& rubric = assignment_.rubric;
  const Problem problem(assignment_.lab, assignment_.oracle, c.sim_values, c.start);
  Observed observed{{problem, case_seed(rubric.seed, c.name, 0)}};
  const SimRunOptions options{
      Code::debug,
      rubric.limits.million_instructions * 1000000,
      {&observer},
      on_line,
      [&](CaseRunner& /*runner*/, OracleArrays& arrays) { observed.actual = contents_of(arrays, assignment_.lab); }};
  const RunFacts facts = program_.simulate(c, problem, observed.expectation, options).facts;
  if (!facts.internal_error.empty()) throw std::runtime_error(facts.internal_error);
  observed.run = decide_outcome(c, Backend::sim, facts);
  return observed;
}

}  // namespace gridmark
