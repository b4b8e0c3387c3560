#include "debug/repro/saved_result.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/server/simulated_card.h"
#include "lab/case_values.h"
#include "report/result_json.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// Puts a case's settings through the same checks as numbers from a command line.
Case checked_case(const CaseResult& given, double Setting::*which, const Lab& lab, const Rubric& rubric) {
  const auto function = given.function.empty() ? lab.functions.begin()
                                               : std::ranges::find(lab.functions, given.function, &Function::name);
  if (function == lab.functions.end())
    throw SetupError(fmt::format("{} has no function `{:.40}`", lab.id, given.function));
  Values values(function->arguments.size());
  std::vector<std::string> assignments;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!function->arguments[i].is_given()) continue;
    const std::string& name = function->arguments[i].name;
    const auto setting = std::ranges::find(given.settings, name, &Setting::name);
    if (setting == given.settings.end())
      throw SetupError(fmt::format("the case `{:.40}` has no `{}`", given.name, name));
    values[i] = (*setting).*which;
    if (is_setting(*function, i)) assignments.push_back(fmt::format("{}={}", name, values[i]));
  }
  std::string size;
  for (const std::size_t axis : function->size) size += fmt::format("{}{}", size.empty() ? "" : "x", values[axis]);
  return single_case(lab, rubric, fmt::format("{}:{},{}", function->name, size, given.start), 0, assignments);
}

Case case_of(const CaseResult& given, const Lab& lab, const Rubric& rubric) {
  const Case checked = checked_case(given, &Setting::value, lab, rubric);
  Case c{.name = given.name,
         .values = checked.values,
         .sim_values = checked_case(given, &Setting::in_simulator, lab, rubric).values,
         .start = given.start,
         .hidden = given.hidden,
         .function = checked.function};
  c.large = is_beyond_simulator(lab, c) || given.sample || (given.on_gpu && !given.in_simulator);
  if (c.large) c.sim_values = c.values;
  // A counted case has a larger sample. If its run was cut short it has no counters, and only the rubric can tell.
  c.counted = given.counters || std::ranges::any_of(rubric.cases, [&](const Case& own) {
                return own.counted && own.name == c.name && own.values == c.values;
              });
  return c;
}

/// The rubric that `result` was made with, as far as the result tells. The rest comes from `local`.
Rubric rubric_of_result(const Result& result, const Lab& lab, const Rubric& local) {
  if (result.lab != lab.id)
    throw SetupError(fmt::format("it is a result of `{:.40}`, not of `{}`", result.lab, lab.id));
  if (!result.seed)
    throw SetupError("it has no seed, so its inputs are unknown; run `gridmark check --json` with this gridmark");
  if (!simulated_card(result.architecture))
    throw SetupError(fmt::format("gridmark does not build for sm_{}", result.architecture));
  Rubric rubric = local;
  rubric.seed = *result.seed;
  rubric.architecture = result.architecture;
  rubric.tolerance = result.tolerance;
  rubric.criteria.clear();
  rubric.cases.clear();
  for (const std::vector<CaseResult>* cases : {&result.cases, &result.sampled_cases}) {
    for (const CaseResult& c : *cases) {
      if (!c.settings.empty()) rubric.cases.push_back(case_of(c, lab, local));
    }
  }
  if (rubric.cases.empty()) throw SetupError("it has no case with its settings");
  return rubric;
}

}  // namespace

SavedResult read_foreign_result(const fs::path& file, const Lab& lab, const Rubric& rubric) {
  const Result result = read_result(file, ResultOrigin::foreign);
  try {
    return {lab, rubric_of_result(result, lab, rubric), result};
  } catch (const SetupError& error) {
    throw SetupError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace gridmark
