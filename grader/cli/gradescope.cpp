#include <fmt/core.h>

#include <algorithm>

#include "cli/choices.h"
#include "lms/autograder.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_gradescope(const Context& context, const GradescopeOptions& options) {
  const Installation& installation = context.installation;
  if (chosen_lab(options).empty()) throw SetupError("say which lab, with `--lab ID`");
  const Lab lab = installation.lab(chosen_lab(options));
  const Rubric rubric = load_rubric(chosen_rubric(installation, options, lab.id), lab);
  const Toolkit toolkit = find_toolkit(installation.search_path, installation.runtime_library(), true);
  context.console.deliver(options.out, autograder_zip(installation, lab, rubric.file, toolkit.version));
  double points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    const bool simulated = std::ranges::any_of(criterion.cases, [&](std::size_t i) { return !rubric.cases[i].large; });
    if (simulated && criterion.kind != CriterionKind::speed && !criterion.extra) points += criterion.points;
  }
  context.console.note(fmt::format("wrote {}; set the assignment's autograder points to {:g}", options.out, points));
  return ExitCode::done;
}

}  // namespace gridmark
