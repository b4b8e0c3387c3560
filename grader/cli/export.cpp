#include "course/lms/export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/output_guard.h"
#include "course/batch/build_gradebook.h"
#include "course/batch/import.h"
#include "course/lms/mapping.h"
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

ExportPlan plan_of(const Installation& installation, const ExportOptions& options, const Manifest& manifest) {
  ExportPlan plan{.format = parse_enum<SheetFormat>(options.format).value(),
                  .labs = labs_to_export(options, manifest),
                  .missing_is_zero = options.missing_is_zero,
                  .scale = !options.no_scale,
                  .overwrite = options.overwrite};
  plan.column.titles = {options.column.empty() ? fmt::format("{}", fmt::join(plan.labs, " + ")) : options.column};
  plan.column.rivals = installation.lab_ids();
  for (const std::string& lab : plan.labs)
    plan.column.labs.insert(plan.column.labs.end(), {lab, installation.lab(lab).title});
  if (options.column.empty() && plan.labs.size() == 1) plan.column.titles.push_back(plan.column.labs.back());
  return plan;
}

/// The run records what is exported before anyone can upload it.
Exported fill_sheet(const Context& context, const ExportOptions& options, const RunFolder& run,
                    const ExportPlan& plan) {
  Roster sheet = read_roster(options.sheet);
  sheet.find_groups(moodle_titles(run.manifest));
  const fs::path saved_mappings = run.path() / "mapping.csv", log_file = run.path() / "exports.csv";
  std::vector<Mapping> mappings = fs::exists(saved_mappings) ? read_mappings(saved_mappings) : std::vector<Mapping>();
  for (Mapping& mapping : mappings) mapping.is_saved = true;
  if (!options.mapping.empty()) std::ranges::copy(read_mappings(options.mapping), std::back_inserter(mappings));

  const Gradebook gradebook =
      build_gradebook(run, context.installation, run.adjustments(), ExportSheet{sheet, mappings, plan.labs});
  ExportLog log(log_file);
  Exported exported = export_to_sheet(gradebook, plan, sheet, log);
  run.put(log_file.filename(), log.csv());
  if (!options.mapping.empty()) run.put(saved_mappings.filename(), mappings_csv(mappings));
  return exported;
}

}  // namespace

ExitCode run_export(const Context& context, const ExportOptions& options) {
  require_safe_outputs({options.out}, {options.sheet, options.mapping});
  const RunFolder run(options.run, RunAccess::share);
  const ExportPlan plan = plan_of(context.installation, options, run.manifest);
  if (options.sheet.empty() && (plan.format != SheetFormat::csv || !options.mapping.empty())) {
    throw SetupError(
        "export the grade sheet from the LMS, and give it with --sheet; only it has the ids that the LMS wants back");
  }
  const Exported exported = options.sheet.empty()
                                ? export_table(build_gradebook(run, context.installation, run.adjustments()), plan)
                                : fill_sheet(context, options, run, plan);
  context.console.deliver(options.out, exported.csv, fs::perms::owner_all);
  for (const std::string& change : exported.changes) context.console.note("changed " + change);
  for (const std::string& blank : exported.left_blank) context.console.note("no grade for " + blank);
  for (const std::string& note : exported.notes) context.console.note(note);
  context.console.note(fmt::format("wrote {} to {}", counted(exported.filled, "grade"), options.out));
  return exported.any_waiting ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
