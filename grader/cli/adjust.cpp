#include <fmt/format.h>

#include "cli/commands.h"
#include "course/batch/build_gradebook.h"
#include "course/batch/write_gradebook.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_adjust(const Context& context, const AdjustOptions& options) {
  const RunFolder run(options.run, RunAccess::change);
  const Gradebook before = build_gradebook(run, context.installation, run.adjustments());
  const std::string lab = options.lab.empty() && before.labs.size() == 1 ? before.labs.begin()->first : options.lab;
  std::vector<Adjustment> wanted;
  if (!options.from.empty()) wanted = read_adjustments(options.from, lab);
  for (const auto& [action, value] : options.actions)
    wanted.push_back(make_adjustment(options.student, lab, action, value, options.reason));
  if (wanted.empty())
    throw SetupError("there is nothing to adjust; give a student and an action such as --points, or --from FILE");

  const StudentIndex students(before.rows);
  std::vector<Adjustment> all = before.adjustments;
  for (Adjustment& adjustment : wanted) {
    adjustment.student = before.rows[students.at(adjustment.student)].student;
    if (!before.labs.contains(adjustment.lab)) throw SetupError("this run has no lab `" + adjustment.lab + "`");
    all.push_back(adjustment);
  }
  all = in_force(all);
  const Gradebook after = build_gradebook(run, context.installation, all);
  run.save_adjustments(all);
  write_gradebook(after, run, context.installation);

  const StudentIndex students_after(after.rows);
  const auto shown = [](const LabGrade& grade) {
    return grade.score ? points_text(*grade.score) : grade.excused ? "excused" : "no score";
  };
  std::string report;
  for (const Adjustment& a : wanted) {
    // Someone who has dropped has no row once their last adjustment is cleared.
    const std::optional<std::size_t> row = students_after.find(a.student);
    report +=
        fmt::format("{} {}: {} -> {}\n", a.student, a.lab, shown(before.rows[students.at(a.student)].labs.at(a.lab)),
                    shown(row ? after.rows[*row].labs.at(a.lab) : LabGrade()));
  }
  context.console.print(printable(report));
  return ExitCode::done;
}

}  // namespace gridmark
