#include "cli/chosen_case.h"

#include <algorithm>

#include "lab/case_values.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The rubric's limits were set for its own cases, so they allow for any case that is no more work than one of those.
bool limits_allow_for(const Case& c, const Lab& lab, const Rubric& rubric) {
  const Function& function = function_of(lab, c);
  return std::ranges::any_of(rubric.cases, [&](const Case& known) {
    return !known.large && known.function == c.function &&
           function.work_items(known.sim_values) >= function.work_items(c.sim_values);
  });
}

Case named_case(const Rubric& rubric, const std::string& name) {
  std::vector<std::string> names;
  for (const Case& c : rubric.cases) {
    if (c.name == name) return c;
    if (!c.hidden) names.push_back(c.name);
  }
  throw SetupError("there is no case `" + name + "`" + suggestion(name, names));
}

Case sized_case(const Lab& lab, const Rubric& rubric, const CaseChoice& choice) {
  if (choice.size.empty()) throw SetupError("add --size, or --case with the name of a case");
  const Case c = single_case(lab, rubric, choice.size, choice.steps, choice.settings);
  const auto own = std::ranges::find_if(rubric.cases, [&](const Case& known) {
    return known.large &&
           std::tie(known.function, known.values, known.start) == std::tie(c.function, c.values, c.start);
  });
  return own == rubric.cases.end() ? c : *own;
}

}  // namespace

Case choose_case(const Lab& lab, const Rubric& rubric, const CaseChoice& choice) {
  Case c = choice.name.empty() ? sized_case(lab, rubric, choice) : named_case(rubric, choice.name);
  c.timed = false;
  c.oversized = c.large || !limits_allow_for(c, lab, rubric);
  return c;
}

}  // namespace gridmark
