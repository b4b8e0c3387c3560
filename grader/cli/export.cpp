#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output_guard.h"
#include "course/lms/export.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_export(const Context& context, const ExportOptions& options) {
  require_safe_outputs({options.out}, {options.sheet, options.mapping});
  const RunFolder run(options.run, RunAccess::share);
  const ExportPlan plan{.format = parse_enum<SheetFormat>(options.format).value(),
                        .labs = options.labs,
                        .missing_is_zero = options.missing_is_zero,
                        .scale = !options.no_scale,
                        .overwrite = options.overwrite};
  ExportRequest request{plan, options.column, options.sheet, options.mapping};
  if (options.each || options.sum)
    request.columns = options.each ? Columns::one_for_each_lab : Columns::one_for_the_sum;
  const Exported exported = export_grades(run, context.installation, request);
  context.console.deliver(options.out, exported.csv, fs::perms::owner_all);
  for (const std::string& change : exported.changes) context.console.note("changed " + change);
  for (const std::string& blank : exported.left_blank) context.console.note("no grade for " + blank);
  for (const std::string& note : exported.notes) context.console.note(note);
  context.console.note(fmt::format("wrote {} to {}", counted(exported.filled, "grade"), options.out));
  return exported.any_waiting ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
