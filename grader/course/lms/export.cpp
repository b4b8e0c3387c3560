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

std::vector<std::string> labs_to_export(const ExportRequest& request, const RunFolder& run) {
  std::vector<std::string> in_run = run.course.in_order({run.manifest.labs.begin(), run.manifest.labs.end()});
  const std::vector<std::string>& labs = request.plan.labs;
  if (labs.empty()) return in_run;
  for (const std::string& lab : labs) {
    if (!run.manifest.labs.contains(lab))
      throw SetupError("this run has no lab `" + lab + "`" + suggestion(lab, in_run));
    if (std::ranges::count(labs, lab) > 1) throw SetupError("--lab names " + lab + " twice");
  }
  return labs;
}

/// The request's plan for one column, with these labs and the column's name filled in.
ExportPlan column_plan(const Installation& installation, const ExportRequest& request, const Course& course,
                       const std::vector<std::string>& labs) {
  ExportPlan plan = request.plan;
  plan.labs = labs;
  for (const std::string& lab : labs)
    plan.column.labs.insert(plan.column.labs.end(), {lab, installation.lab(lab).title});
  const std::string title = request.column.empty() && labs.size() == 1 ? course.lab(labs[0]).column : request.column;
  plan.column.titles = {title.empty() ? fmt::format("{}", fmt::join(labs, " + ")) : title};
  if (title.empty() && labs.size() == 1) plan.column.titles.push_back(plan.column.labs.back());
  plan.column.rivals = installation.lab_ids();
  return plan;
}

std::vector<ExportPlan> column_plans(const Installation& installation, const ExportRequest& request,
                                     const RunFolder& run) {
  const std::vector<std::string> labs = labs_to_export(request, run);
  const bool each = request.columns ? request.columns == Columns::one_for_each_lab
                                    : !run.course.file.empty() && request.column.empty();
  if (!each || labs.empty()) return {column_plan(installation, request, run.course, labs)};
  if (request.plan.format == SheetFormat::moodle && labs.size() > 1) {
    throw SetupError(
        fmt::format("a Moodle worksheet is for one assignment; choose among {} with --lab, or add them up with --sum",
                    fmt::join(labs, ", ")));
  }
  std::vector<ExportPlan> plans;
  for (const std::string& lab : labs) {
    plans.push_back(column_plan(installation, request, run.course, {lab}));
    plans.back().is_one_of_each = true;
  }
  return plans;
}

/// The export is logged in the run folder before it is returned, so that no uploaded grade is missing from the log.
Exported fill_sheet(const Installation& installation, const ExportRequest& request, const RunFolder& run,
                    const std::vector<ExportPlan>& plans) {
  Roster sheet = read_roster(request.sheet);
  sheet.find_groups(moodle_titles(run.manifest));
  const fs::path saved_mappings = run.path() / "mapping.csv", log_file = run.path() / "exports.csv";
  std::vector<Mapping> mappings = fs::exists(saved_mappings) ? read_mappings(saved_mappings) : std::vector<Mapping>();
  for (Mapping& mapping : mappings) mapping.is_saved = true;
  if (!request.mapping.empty()) std::ranges::copy(read_mappings(request.mapping), std::back_inserter(mappings));

  const Gradebook gradebook =
      build_gradebook(run, installation, run.adjustments(), ExportSheet{sheet, mappings, labs_to_export(request, run)});
  ExportLog log(log_file);
  Exported exported = export_to_sheet(gradebook, plans, sheet, log);
  run.put(log_file.filename(), log.csv());
  if (!request.mapping.empty()) run.put(saved_mappings.filename(), mappings_csv(mappings));
  return exported;
}

}  // namespace

Exported export_grades(const RunFolder& run, const Installation& installation, const ExportRequest& request) {
  const std::vector<ExportPlan> plans = column_plans(installation, request, run);
  if (!request.sheet.empty()) return fill_sheet(installation, request, run, plans);
  if (request.plan.format != SheetFormat::csv || !request.mapping.empty()) {
    throw SetupError(
        "export the grade sheet from the LMS, and give it with --sheet; only it has the ids that the LMS wants back");
  }
  return export_table(build_gradebook(run, installation, run.adjustments()), plans);
}

}  // namespace gridmark
