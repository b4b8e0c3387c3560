#include <fmt/core.h>

#include "batch/tables.h"
#include "cli/commands.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_adjust(const Context& context, const AdjustOptions& options) {
  const RunFolder run(options.run, RunAccess::change);
  const Gradebook before = read_gradebook(run, context.installation, run.adjustments());
  const std::string lab = options.lab.empty() && before.labs.size() == 1 ? before.labs.begin()->first : options.lab;
  std::vector<Adjustment> wanted;
  if (!options.from.empty()) wanted = read_adjustments(options.from, lab);
  for (const auto& [action, value] : options.actions)
    wanted.push_back(make_adjustment(options.student, lab, action, value, options.reason));
  if (wanted.empty())
    throw SetupError("there is nothing to adjust; give a student and an action such as --points, or --from FILE");

  std::vector<Adjustment> all = run.adjustments();
  for (Adjustment& adjustment : all) adjustment.student = find_row(before.rows, adjustment.student).student;
  for (Adjustment& adjustment : wanted) {
    adjustment.student = find_row(before.rows, adjustment.student).student;
    if (!before.labs.contains(adjustment.lab)) throw SetupError("this run has no lab `" + adjustment.lab + "`");
    add_adjustment(all, adjustment);
  }
  const Gradebook after = read_gradebook(run, context.installation, all);
  run.save_adjustments(all);
  write_tables(after, run, context.installation);

  const auto shown = [](const Standing& grade) {
    return grade.score ? points_text(*grade.score) : grade.excused ? "excused" : "no score";
  };
  for (const Adjustment& a : wanted) {
    context.console.print(printable(fmt::format("{} {}: {} -> {}\n", a.student, a.lab,
                                                shown(find_row(before.rows, a.student).labs.at(a.lab)),
                                                shown(find_row(after.rows, a.student).labs.at(a.lab)))));
  }
  return ExitCode::done;
}

}  // namespace gridmark
