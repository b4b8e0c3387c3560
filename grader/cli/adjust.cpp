#include <fmt/format.h>

#include "cli/commands.h"
#include "course/batch/update_gradebook.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_adjust(const Context& context, const AdjustOptions& options) {
  const RunFolder run(options.run, RunAccess::change);
  const std::set<std::string>& labs = run.manifest.labs;
  const std::string lab = options.lab.empty() && labs.size() == 1 ? *labs.begin() : options.lab;
  std::vector<Adjustment> wanted;
  if (!options.from.empty()) wanted = read_adjustments(options.from, lab);
  for (const auto& [action, value] : options.actions)
    wanted.push_back(make_adjustment(options.student, lab, action, value, options.reason));
  if (wanted.empty())
    throw SetupError("there is nothing to adjust; give a student and an action such as --points, or --from FILE");

  const auto shown = [](const LabGrade& grade) {
    return grade.score ? points_text(*grade.score) : grade.excused ? "excused" : "no score";
  };
  std::string report;
  for (const auto& [student, changed_lab, before, after] : adjust_grades(run, context.installation, wanted))
    report += fmt::format("{} {}: {} -> {}\n", student, changed_lab, shown(before), shown(after));
  context.console.print(printable(report));
  return ExitCode::done;
}

}  // namespace gridmark
