#include "lms/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/phrases.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// One student's entry for the column.
struct Entry {
  std::optional<double> score;
  bool excused = false;
  std::string why_blank;
  bool unjudged = false;
};

/// Labs that are excused are left out, and the rest are scaled up to stand for them.
Entry entry_of(const GradebookRow& row, const Gradebook& gradebook, const ExportPlan& plan, double max_score) {
  double sum = 0, out_of = 0;
  for (const std::string& lab : plan.labs) {
    const Standing& grade = row.labs.at(lab);
    if (grade.excused) continue;
    out_of += gradebook.labs.at(lab);
    if (!grade.score && !grade.raw) {
      if (plan.missing_is_zero) continue;
      return {.why_blank = lab + " is missing"};
    }
    if (!grade.score && grade.raw->score) return {.why_blank = lab + " is waiting for the staff's points"};
    if (!grade.score) return {.why_blank = lab + " is unjudged: " + grade.raw->first_finding, .unjudged = true};
    if (grade.max_score != gradebook.labs.at(lab)) {
      return {.why_blank = fmt::format("{} is out of {:g} and not {:g}, as something was not measured", lab,
                                       grade.max_score, gradebook.labs.at(lab)),
              .unjudged = true};
    }
    sum += *grade.score;
  }
  if (out_of == 0) return {.excused = true, .why_blank = "excused"};
  return {sum * max_score / out_of};
}

std::string score_cell(double score) { return points_text(std::round(score * 100) / 100); }

/// For each row of the gradebook, its person on the sheet.
std::vector<std::optional<std::size_t>> match_rows(const Gradebook& gradebook, const Sheet& sheet,
                                                   const ExportPlan& plan) {
  std::vector<Person> people;
  std::ranges::transform(gradebook.rows, std::back_inserter(people), &GradebookRow::person);
  std::vector<std::optional<std::size_t>> matches = match_people(people, sheet.people());
  std::map<std::size_t, std::string> claimed;
  for (const auto& [student, target] : plan.mapping) {
    const std::vector<std::size_t> found = find_people(target, sheet.people());
    // A saved mapping may be for another sheet.
    if (found.size() != 1) continue;
    if (const auto [other, fresh] = claimed.emplace(found[0], student); !fresh) {
      throw SetupError(fmt::format("the mapping gives `{}` to both {} and {}", target, other->second, student));
    }
    std::ranges::replace(matches, std::optional(found[0]), std::optional<std::size_t>());
    matches[&find_row(gradebook.rows, student) - gradebook.rows.data()] = found[0];
  }
  return matches;
}

void account_for(const GradebookRow& row, const Entry& entry, bool written, Exported& exported) {
  if (written) {
    ++exported.filled;
    return;
  }
  exported.left_blank.push_back(row.student + ": " + entry.why_blank);
  exported.any_unjudged = exported.any_unjudged || entry.unjudged;
}

Exported plain_csv(const Gradebook& gradebook, const ExportPlan& plan, double max_score) {
  Exported exported{csv_line({"student", "name", "score", "max_score", "note"})};
  for (const GradebookRow& row : gradebook.rows) {
    const Entry entry = entry_of(row, gradebook, plan, max_score);
    exported.csv += csv_line({row.student, row.person.name, entry.score ? score_cell(*entry.score) : "",
                              points_text(max_score), entry.why_blank});
    account_for(row, entry, entry.score.has_value(), exported);
  }
  return exported;
}

}  // namespace

Exported export_grades(const Gradebook& gradebook, const ExportPlan& plan) {
  double max_score = 0;
  for (const std::string& lab : plan.labs) max_score += gradebook.labs.at(lab);
  if (!plan.sheet) return plain_csv(gradebook, plan, max_score);

  Sheet sheet(plan.format, *plan.sheet, plan.titles, max_score);
  Exported exported{
      .notes = {fmt::format("{} the column `{}`", sheet.column_is_new() ? "added" : "filled in", sheet.heading())}};
  const double out_of = plan.scale ? sheet.maximum().value_or(max_score) : max_score;
  if (out_of != max_score)
    exported.notes.push_back(
        fmt::format("scaled scores out of {:g} to the sheet's {:g}; --no-scale keeps them", max_score, out_of));

  const std::vector<std::optional<std::size_t>> matches = match_rows(gradebook, sheet, plan);
  for (std::size_t i = 0; i < gradebook.rows.size(); ++i) {
    const GradebookRow& row = gradebook.rows[i];
    Entry entry = entry_of(row, gradebook, plan, out_of);
    if (!matches[i]) {
      account_for(row, {.why_blank = "matches no one on the sheet, or more than one; say who it is with --map"}, false,
                  exported);
      continue;
    }
    if (plan.format == SheetFormat::moodle && sheet.maximum() && entry.score > sheet.maximum()) {
      exported.notes.push_back(row.student + " gets the maximum, because Moodle skips a grade above it");
      entry.score = sheet.maximum();
    }
    const std::string text = entry.score                                           ? score_cell(*entry.score)
                             : entry.excused && plan.format == SheetFormat::canvas ? "EX"
                                                                                   : "";
    sheet.fill(*matches[i], text);
    account_for(row, entry, !text.empty(), exported);
  }
  // A zero for someone whose work lies unmatched would be a wrong grade.
  const bool all_matched = std::ranges::count(matches, std::optional<std::size_t>()) == 0;
  for (std::size_t person = 0; person < sheet.people().size(); ++person) {
    if (std::ranges::count(matches, std::optional(person)) > 0) continue;
    const Person& absent = sheet.people()[person];
    if (plan.missing_is_zero && all_matched) sheet.fill(person, "0");
    account_for({absent.name.empty() ? absent.ids.front() : absent.name},
                {.why_blank = "is on the sheet, but not in the run, so their cell is as it was"},
                plan.missing_is_zero && all_matched, exported);
  }
  exported.csv = sheet.csv();
  return exported;
}

std::map<std::string, std::string> read_mapping(const fs::path& file) {
  const Table table = read_table(
      file, [](const Table& t) { return t.column({"student"}) && t.column({"id"}); }, "`student` and `id`");
  std::map<std::string, std::string> mapping;
  for (const Table::Row& row : table.rows)
    mapping[Table::cell(row, table.column({"student"}))] = Table::cell(row, table.column({"id"}));
  return mapping;
}

std::string mapping_csv(const std::map<std::string, std::string>& mapping) {
  std::string csv = csv_line({"student", "id"});
  for (const auto& [student, id] : mapping) csv += csv_line({student, id});
  return csv;
}

}  // namespace gridmark
