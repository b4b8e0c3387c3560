#include "debug/trace/debug_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "debug/trace/query.h"
#include "judge/sim_case/full_size.h"
#include "lab/lab_build.h"
#include "lab/sampling.h"
#include "support/errors.h"

namespace gridmark {
namespace {

Build build_of(const Builder& builder, const Lab& lab, const Rubric& rubric, const Source& source) {
  const BuildResult built = builder.build(source, entry_point(lab), rubric.architecture, rubric.limits.compile_seconds);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&built)) {
    const Finding& first = findings->front();
    throw SetupError(fmt::format("there is nothing to trace, because {} does not build: {}{}", source.name,
                                 first.line == 0 ? "" : line_table_of(source).describe(first.line) + ": ",
                                 first.message));
  }
  return std::get<Build>(built);
}

Rubric with_only(const Case& c, Rubric rubric) {
  rubric.cases = {c};
  rubric.criteria.clear();
  return rubric;
}

/// Among the first `compared` elements.
std::uint64_t worst_index(const Array& actual, const Array& expected, Slack slack, std::uint64_t compared) {
  std::uint64_t worst = 0;
  double largest = 0;
  for_each_error(actual, expected, slack, [&](std::size_t index, double error) {
    if (index >= compared || error <= largest || std::isnan(largest)) return;
    largest = error;
    worst = index;
  });
  return worst;
}

std::vector<ElementState> element_states(const Problem& problem, const Tolerance& tolerance, OracleArrays& arrays,
                                         std::size_t argument) {
  const Array actual = arrays.contents(argument);
  const Expectation& expectation = arrays.expectation();
  std::vector states(actual.size(), ElementState::not_compared);
  if (problem.arguments[argument].matching.method != Matching::Method::in_order) return states;
  const Bounds bounds = problem.bounds(argument, tolerance, expectation.magnitude);
  const Unwritten unwritten = arrays.unwritten(argument);
  const std::uint64_t compared = problem.compared_count(argument, expectation.expected);
  for_each_error(actual, expectation.expected[argument], bounds.slack, [&](std::size_t index, double error) {
    if (index >= compared) return;
    const bool has_no_value =
        is_integer(actual.type) ? !unwritten.empty() && unwritten[index] : actual.is_poison(index);
    states[index] = has_no_value              ? ElementState::unwritten
                    : error <= bounds.largest ? ElementState::right
                                              : ElementState::wrong;
  });
  return states;
}

/// Adds the extra block to what `choose` gives. It goes first, so that no other block's obstacle keeps it from running.
sim::BlockChoice with_extra_block(sim::BlockChoice choose, ExtraBlock extra) {
  return [choose = std::move(choose), extra](std::size_t launch, const call::Launch& shape) {
    std::vector<std::uint64_t> blocks = choose(launch, shape).value();
    const bool is_wanted = extra.launch == 0 || std::cmp_equal(extra.launch, launch + 1);
    const std::uint64_t index = flat_index(extra.block, shape.grid);
    if (is_wanted && lies_in(extra.block, shape.grid) && std::ranges::count(blocks, index) == 0)
      blocks.insert(blocks.begin(), index);
    return blocks;
  };
}

}  // namespace

Watch watching_types(ArrayTypes& types) {
  return {{&types}, [](const sim::Warp& /*warp*/, sim::Mask /*lanes*/, sim::LineMark /*mark*/) {}};
}

DebugRun::DebugRun(const Backends& backends, const Lab& lab, const Rubric& rubric, const Source& source, const Case& c)
    : assignment_{lab, with_only(c, rubric),
                  OracleLibrary(build_oracle(backends.builder, lab, backends.installation.labs_folder())),
                  backends.builder.toolkit()},
      program_(assignment_, build_of(backends.builder, lab, rubric, source)),
      problem_(assignment_.lab, assignment_.oracle, c, c.sim_values),
      source_(source) {
  for (const Argument& argument : problem_.arguments) {
    if (argument.is_array()) names_.taken.insert(argument.name);
  }
}

CaseRun DebugRun::judge() {
  const Case& c = chosen_case();
  return c.large ? run_at_full_size(program_, c, {}) : program_.run(c);
}

Observed DebugRun::run(const Watch& watch) {
  Observed observed = chosen_case().large ? run_sample(watch) : run_whole(watch);
  if (!observed.run.internal_error.empty()) throw std::runtime_error(observed.run.internal_error);
  return observed;
}

Observed DebugRun::run_whole(const Watch& watch) {
  const Expectation& expectation = expectation_ ? *expectation_ : expectation_.emplace(problem_, input_seed());
  Observed observed;
  if (watch.element) {
    const auto [argument, index] = *watch.element;
    if (problem_.arguments[argument].is_filled()) observed.element.starting = expectation.starting[argument][index];
    const Argument& array = problem_.arguments[argument];
    if (array.is_result() && array.matching.method == Matching::Method::in_order &&
        index < problem_.compared_count(argument, expectation.expected))
      observed.element.expected = expectation.expected[argument][index];
  }
  SimRunOptions options{watch.code, assignment_.rubric.limits.million_instructions * 1000000, watch.observers,
                        watch.on_line};
  options.schedule = watch.schedule;
  options.on_allocation = std::bind_front(&AllocationNames::add, &names_);
  options.on_return = [&](CaseRunner& /*runner*/, OracleArrays& arrays) {
    observed.element.has_returned = true;
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      const Argument& array = problem_.arguments[i];
      if (!array.is_result()) continue;
      const Array actual = arrays.contents(i);
      if (array.matching.method == Matching::Method::in_order && !array.is_on_host()) {
        observed.wrong_elements[i] = worst_index(actual, expectation.expected[i], array.matching.slack,
                                                 problem_.compared_count(i, expectation.expected));
      }
      if (watch.element && watch.element->argument == i) observed.element.actual = actual[watch.element->index];
    }
  };
  const RunFacts facts = program_.simulate(chosen_case(), problem_, expectation, options).facts;
  observed.run = decide_outcome(chosen_case(), Backend::sim, facts);
  return observed;
}

std::vector<ArrayOutcome> DebugRun::arrays() {
  const Expectation& expectation = expectation_ ? *expectation_ : expectation_.emplace(problem_, input_seed());
  std::vector<ArrayOutcome> outcomes;
  SimRunOptions options{Code::optimised, assignment_.rubric.limits.million_instructions * 1000000};
  options.on_return = [&](CaseRunner& /*runner*/, OracleArrays& arrays) {
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      const Argument& array = problem_.arguments[i];
      ArrayOutcome& outcome =
          outcomes.emplace_back(ArrayOutcome{array.name, extents_of(array, problem_.values), expectation.starting[i]});
      if (!array.is_result()) continue;
      outcome.actual = arrays.contents(i);
      outcome.states = element_states(problem_, assignment_.rubric.tolerance, arrays, i);
      if (array.matching.method != Matching::Method::checker) outcome.expected = expectation.expected[i];
    }
  };
  program_.simulate(chosen_case(), problem_, expectation, options);
  return outcomes;
}

sim::SampleOptions DebugRun::same_blocks_as_optimised(const Watch& watch) {
  if (!optimised_) run_sample({.code = Code::optimised});
  const sim::SampleRecord& record = optimised_.value();
  // A block that was too long for the optimised build is far too long for this one, unless a finding needs it.
  const bool must_finish = !record.obstacle || record.blocks_with_findings > 0;
  sim::SampleOptions sampling = debug_sample_options(assignment_.rubric, chosen_case(), record, must_finish);
  sampling.choose = only_blocks(
      watch.ends_at_findings ? blocks_to_debug(record.blocks, record.blocks_with_findings, true) : record.blocks);
  if (watch.extra) sampling.choose = with_extra_block(std::move(sampling.choose), *watch.extra);
  return sampling;
}

Observed DebugRun::run_sample(const Watch& watch) {
  const Case& c = chosen_case();
  Observed observed;
  if (watch.element) {
    const auto [argument, index] = *watch.element;
    if (problem_.arguments[argument].is_filled())
      observed.element.starting = problem_.kept_inputs(input_seed()).arrays[argument][index];
    if (problem_.arguments[argument].is_result() && sample_count(problem_) > 0)
      observed.element.expected = problem_.sample(argument, index, problem_.kept_inputs(input_seed()));
  }
  const bool is_optimised = watch.code == Code::optimised;
  SimRunOptions options{
      .code = watch.code, .observers = watch.observers, .on_line = watch.on_line, .counts = is_optimised && c.counted};
  options.on_allocation = std::bind_front(&AllocationNames::add, &names_);
  options.on_sampled_return = [&](SampledArrays& arrays) {
    observed.element.has_returned = true;
    if (watch.element) observed.element.actual = arrays.element(watch.element->argument, watch.element->index);
    observed.wrong_elements = arrays.wrong_elements();
  };
  const SimProgram::Sampled sampled = program_.sample(
      c, problem_, options, is_optimised ? sample_options(assignment_.rubric, c) : same_blocks_as_optimised(watch));
  const sim::SampleRecord& record = sampled.record;
  if (is_optimised) optimised_ = record;
  observed.run = decide_outcome(c, Backend::sim, sampled.facts);
  const std::optional<Finding>& obstacle =
      sampled.facts.stopped_by(FindingKind::unsupported) ? sampled.facts.stop : record.obstacle;
  observed.run.sample = {record.blocks.size(), record.blocks_launched, sampled.compared,
                         obstacle ? obstacle->subject : ""};
  observed.blocks = record.blocks;
  return observed;
}

}  // namespace gridmark
