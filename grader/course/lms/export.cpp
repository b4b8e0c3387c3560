#include "course/lms/export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "course/batch/build_gradebook.h"
#include "course/run_folder/roster_history.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::vector<Mapping> read_mappings(const fs::path& file) {
  const Table table = read_table(
      file, [](const Table& t) { return t.column({"student"}) && t.column({"id"}); }, "`student` and `id`");
  const auto student = table.column({"student"}), id = table.column({"id"});
  std::vector<Mapping> mappings;
  std::map<std::string, std::string> ids;
  for (const Table::Row& row : table.rows) {
    const Mapping mapping{without_formula_mark(Table::cell(row, student)), without_formula_mark(Table::cell(row, id))};
    if (mapping.student.empty() || mapping.id.empty()) table.fail(row, "it needs both a student and an id");
    if (ids.emplace(mapping.student, mapping.id).first->second != mapping.id)
      table.fail(row, mapping.student + " has two ids; keep one");
    mappings.push_back(mapping);
  }
  return mappings;
}

/// Of two mappings for one student, the later is kept.
std::string mappings_csv(const std::vector<Mapping>& mappings) {
  std::map<std::string, std::size_t> last;
  for (std::size_t i = 0; i < mappings.size(); ++i) last[mappings[i].student] = i;
  std::string csv = csv_line({"student", "id"});
  for (std::size_t i = 0; i < mappings.size(); ++i) {
    if (last[mappings[i].student] == i) csv += csv_line({mappings[i].student, mappings[i].id});
  }
  return csv;
}

/// The request's plan, with its labs and the column's name filled in.
ExportPlan complete_plan(const Installation& installation, const ExportRequest& request, const Manifest& manifest) {
  ExportPlan plan = request.plan;
  const std::vector<std::string> in_run(manifest.labs.begin(), manifest.labs.end());
  if (plan.labs.empty()) plan.labs = in_run;
  for (const std::string& lab : plan.labs) {
    if (!manifest.labs.contains(lab)) throw SetupError("this run has no lab `" + lab + "`" + suggestion(lab, in_run));
    if (std::ranges::count(plan.labs, lab) > 1) throw SetupError("--lab names " + lab + " twice");
    plan.column.labs.insert(plan.column.labs.end(), {lab, installation.lab(lab).title});
  }
  plan.column.titles = {request.column.empty() ? fmt::format("{}", fmt::join(plan.labs, " + ")) : request.column};
  if (request.column.empty() && plan.labs.size() == 1) plan.column.titles.push_back(plan.column.labs.back());
  plan.column.rivals = installation.lab_ids();
  return plan;
}

/// The export is logged in the run folder before it is returned, so that no uploaded grade is missing from the log.
Exported fill_sheet(const Installation& installation, const ExportRequest& request, const RunFolder& run,
                    const ExportPlan& plan) {
  Roster sheet = read_roster(request.sheet);
  sheet.find_groups(moodle_titles(run.manifest));
  const fs::path saved_mappings = run.path() / "mapping.csv", log_file = run.path() / "exports.csv";
  std::vector<Mapping> mappings = fs::exists(saved_mappings) ? read_mappings(saved_mappings) : std::vector<Mapping>();
  for (Mapping& mapping : mappings) mapping.is_saved = true;
  if (!request.mapping.empty()) std::ranges::copy(read_mappings(request.mapping), std::back_inserter(mappings));

  const Gradebook gradebook =
      build_gradebook(run, installation, run.adjustments(), ExportSheet{sheet, mappings, plan.labs});
  ExportLog log(log_file);
  Exported exported = export_to_sheet(gradebook, plan, sheet, log);
  run.put(log_file.filename(), log.csv());
  if (!request.mapping.empty()) run.put(saved_mappings.filename(), mappings_csv(mappings));
  return exported;
}

}  // namespace

Exported export_grades(const RunFolder& run, const Installation& installation, const ExportRequest& request) {
  const ExportPlan plan = complete_plan(installation, request, run.manifest);
  if (!request.sheet.empty()) return fill_sheet(installation, request, run, plan);
  if (plan.format != SheetFormat::csv || !request.mapping.empty()) {
    throw SetupError(
        "export the grade sheet from the LMS, and give it with --sheet; only it has the ids that the LMS wants back");
  }
  return export_table(build_gradebook(run, installation, run.adjustments()), plan);
}

}  // namespace gridmark
