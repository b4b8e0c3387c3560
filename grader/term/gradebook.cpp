#include "term/gradebook.h"

#include <fmt/format.h>

#include <algorithm>

#include "people/table.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string points_or_blank(std::optional<double> points) { return points ? points_text(*points) : ""; }
std::string notes_of(const FinalGrade& grade) { return fmt::format("{}", fmt::join(grade.notes, "; ")); }

}  // namespace

std::string_view status_of(const FinalGrade& grade) {
  if (grade.excused) return "excused";
  return grade.raw ? name_of(grade.raw->verdict) : "missing";
}

const GradebookRow& find_row(const std::vector<GradebookRow>& rows, const std::string& who) {
  if (const auto row = std::ranges::find(rows, who, &GradebookRow::student); row != rows.end()) return *row;
  std::vector<Person> people;
  std::ranges::transform(rows, std::back_inserter(people), &GradebookRow::person);
  const std::vector<std::size_t> found = find_people(who, people);
  if (found.empty())
    throw SetupError("there is no student `" + who + "` in this run; see the first column of its gradebook.csv");
  if (found.size() > 1) {
    throw SetupError(
        fmt::format("`{}` could be {} or {}; give one of those", who, rows[found[0]].student, rows[found[1]].student));
  }
  return rows[found[0]];
}

std::string gradebook_csv(const Gradebook& gradebook) {
  Cells header{"student", "name"};
  for (const auto& [lab, max_score] : gradebook.labs) {
    for (const char* suffix : {"", " max", " status", " raw", " notes"}) header.push_back(lab + suffix);
  }
  header.emplace_back("remark");
  std::string csv = csv_line(header);
  for (const GradebookRow& row : gradebook.rows) {
    Cells cells{row.student, row.person.name};
    for (const auto& [lab, grade] : row.labs) {
      cells.insert(cells.end(),
                   {points_or_blank(grade.score), points_text(grade.max_score), std::string(status_of(grade)),
                    points_or_blank(grade.raw ? grade.raw->score : std::nullopt), notes_of(grade)});
    }
    cells.push_back(row.remark);
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace gridmark
