#include "judge/sim_case/screening.h"

#include <algorithm>
#include <list>

namespace gridmark {
namespace {

struct Screen {
  Screen(const Assignment& assignment, const Case& c)
      : c(c),
        problem(assignment.lab, assignment.oracle, c, c.sim_values),
        expectation(problem, case_seed(assignment.rubric.seed, c.name, 0)) {}

  const Case& c;
  Problem problem;
  Expectation expectation;
};

}  // namespace

std::optional<std::size_t> first_without_error(SimProgram& program, std::span<const std::size_t> variants) {
  const Rubric& rubric = program.assignment().rubric;
  std::list<Screen> screens;
  for (const Case& c : rubric.cases) screens.emplace_back(program.assignment(), c);
  for (const std::size_t variant : variants) {
    const SimRunOptions options{
        .code = Code::debug, .instruction_limit = rubric.limits.million_instructions * 1000000, .variant = variant};
    const auto refuting = std::ranges::find_if(screens, [&](const Screen& screen) {
      const RunFacts facts = program.simulate(screen.c, screen.problem, screen.expectation, options).facts;
      return facts.stop || !facts.comparison.empty() || has_error(facts.log.settle(true));
    });
    if (refuting == screens.end()) return variant;
    // The case that refuted one variant is likely to refute the next, unless it is much more work.
    if (refuting != screens.begin()) screens.splice(std::prev(refuting), screens, refuting);
  }
  return std::nullopt;
}

}  // namespace gridmark
