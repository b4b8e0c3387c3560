#include "course/term.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/places.h"
#include "course/enrolment/counted_attempt.h"
#include "course/roster/names.h"
#include "course/run_folder/roster_history.h"
#include "report/phrases.h"
#include "report/result_json.h"
#include "support/text.h"

namespace gridmark::testing {

std::string work(int score) { return fmt::format("void copy_matrix() {{ score({}); }}", score); }

std::string stub_of(const std::string& lab) { return read_file(source_folder() / "student_template" / (lab + ".cu")); }

std::vector<Packed> packed_on(int day, std::vector<Packed> files) {
  const Moment noon = make_moment(2031, 3, day, 12, 0, 0).value();
  for (Packed& file : files) file.modified = noon.clock.time_since_epoch().count();
  return files;
}

Term::Term(std::string late, const std::vector<std::string>& labs)
    : installation_{build_folder() / "bin/gridmark"},
      late_(std::move(late)),
      plan{.labs = {labs[0]}, .column = {{labs[0]}}} {
  for (const std::string& lab : labs) labs_.push_back(lab_with_stub(installation_.lab(lab), installation_));
}

Roster Term::roster_of(const std::string& text) const {
  write_file(place("sheet.csv"), text);
  return read_roster(place("sheet.csv"));
}

ImportedDownload Term::grade(const std::vector<Packed>& files, const std::string& roster) {
  write_file(place("download.zip"), zip_of(files));
  ImportedDownload imported = import_download(place("download.zip"), labs_, {"indexing", "transpose", "indexing-2"},
                                              roster.empty() ? std::nullopt : std::optional(roster_of(roster)), run);
  for (const std::string& lab : imported.labs) {
    run.manifest.labs.insert(lab);
    write_file(run.rubric_file(lab), fmt::format("version: 1\nlab: {}\ncases: {{group: g, sizes: 3x5}}\n"
                                                 "criteria: {{id: r, kind: correctness, points: 100}}\n{}",
                                                 lab, late_.empty() ? "" : "late: " + late_));
  }
  run.manifest.finished = true;
  run.save_manifest();
  run.manifest = read_manifest(run.path());
  judge();
  return imported;
}

void Term::set_course(const std::string& yaml) {
  run.put("course/course.yaml", yaml);
  run.course = read_course(run.path() / "course");
}

void Term::judge() {
  for (const SubmissionKey& of : submissions_to_grade(run, run.manifest.labs)) {
    const StoredFile file = run.file(of);
    const std::string text = run.source(of).value().text;
    const std::size_t at = text.find("score(");
    Result result{.lab = of.lab, .verdict = Verdict::pass, .max_score = 100};
    result.score = at == std::string::npos ? 0 : std::stod(text.substr(at + 6));
    if (file.source.empty()) result = {.lab = of.lab, .max_score = 100, .internal_errors = {file.problem}};
    if (contains(text, "unjudged")) result = {.lab = of.lab, .max_score = 100, .internal_errors = {"out of luck"}};
    if (edit_result) edit_result(of, result);
    const std::string name = of.earlier_source.empty() ? of.lab : of.lab + "/" + of.earlier_source;
    run.put(fs::path("results") / of.account / (name + ".json"), result_json(result));
  }
}

void Term::adjust(const std::string& student, Action action, const std::string& value) {
  const Gradebook before = gradebook();
  std::vector<Adjustment> all = before.adjustments;
  all.push_back(
      make_adjustment(before.rows[StudentIndex(before.rows).at(student)].student, plan.labs[0], action, value, "why"));
  run.save_adjustments(in_force(all));
}

Gradebook Term::gradebook() const { return build_gradebook(run, installation_, run.adjustments()); }

Scores Term::scores(const std::string& lab) const {
  Scores scores;
  for (const GradebookRow& row : gradebook().rows) {
    const LabGrade& grade = row.labs.at(lab.empty() ? plan.labs[0] : lab);
    scores[row.student] = grade.score        ? points_text(*grade.score)
                          : !grade.late.days ? "waiting"
                                             : std::string(status_of(grade));
  }
  return scores;
}

Exported Term::fill(SheetFormat format, const std::string& sheet, const std::vector<Mapping>& mappings) {
  Roster roster = roster_of(sheet);
  roster.find_groups(moodle_titles(run.manifest));
  plan.format = format;
  Exported exported =
      export_to_sheet(build_gradebook(run, installation_, run.adjustments(), ExportSheet{roster, mappings, plan.labs}),
                      {plan}, roster, log_);
  write_file(place("exports.csv"), log_.csv());
  log_ = ExportLog(place("exports.csv"));
  return exported;
}

std::string Term::column(SheetFormat format, const std::string& sheet, const std::string& heading) {
  const Roster upload = roster_of(fill(format, sheet).csv);
  const std::size_t at =
      heading.empty() ? upload.table.header.size() - 1 : upload.table.column({plain_letters(heading)}).value();
  std::vector<std::string> cells;
  cells.reserve(upload.rows.size());
  for (const std::size_t row : upload.rows) cells.push_back(upload.table.rows[row].cells[at]);
  return fmt::format("{}", fmt::join(cells, ","));
}

}  // namespace gridmark::testing
