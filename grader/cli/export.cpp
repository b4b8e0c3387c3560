#include "lms/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "batch/tables.h"
#include "cli/commands.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::vector<std::string> labs_to_export(const ExportOptions& options, const Manifest& manifest) {
  const std::vector<std::string> in_run(manifest.labs.begin(), manifest.labs.end());
  for (const std::string& lab : options.labs) {
    if (!manifest.labs.contains(lab)) throw SetupError("this run has no lab `" + lab + "`" + suggestion(lab, in_run));
    if (std::ranges::count(options.labs, lab) > 1) throw SetupError("--lab names " + lab + " twice");
  }
  return options.labs.empty() ? in_run : options.labs;
}

}  // namespace

ExitCode run_export(const Context& context, const ExportOptions& options) {
  const RunFolder run(options.run, RunAccess::share);
  const Gradebook gradebook = read_gradebook(run, context.installation, run.adjustments());
  ExportPlan plan{.format = parse_enum<SheetFormat>(options.format).value(),
                  .labs = labs_to_export(options, run.manifest),
                  .missing_is_zero = options.missing_is_zero,
                  .scale = !options.no_scale};
  plan.column.titles = {options.column.empty() ? fmt::format("{}", fmt::join(plan.labs, " + ")) : options.column};
  if (options.column.empty() && plan.labs.size() == 1)
    plan.column.titles.push_back(context.installation.lab(plan.labs[0]).title);
  plan.column.rivals = context.installation.lab_ids();
  if (!options.sheet.empty()) {
    plan.sheet = read_roster(options.sheet);
    if (fs::exists(options.out) && fs::equivalent(options.out, options.sheet))
      throw SetupError("--out would overwrite the sheet; give it another name");
  } else if (plan.format != SheetFormat::csv) {
    throw SetupError(
        "export the grade sheet from the LMS, and give it with --sheet; only it has the ids that the LMS wants back");
  }
  const fs::path saved_mapping = run.path() / "mapping.csv";
  if (!options.mapping.empty()) plan.mapping = read_mapping(options.mapping);
  if (fs::exists(saved_mapping)) plan.mapping.merge(read_mapping(saved_mapping));

  const Exported exported = export_grades(gradebook, plan);
  context.console.deliver(options.out, exported.csv);
  if (!options.mapping.empty()) run.put(saved_mapping.filename(), mapping_csv(plan.mapping));
  for (const std::string& note : exported.notes) context.console.note(note);
  for (const std::string& blank : exported.left_blank) context.console.note("no grade for " + blank);
  context.console.note(fmt::format("wrote {} to {}", counted(exported.filled, "grade"), options.out));
  return exported.any_unjudged ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
