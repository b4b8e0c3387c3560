#include "course/gradebook/gradebook.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "course/roster/table.h"
#include "report/phrases.h"

namespace gridmark {
namespace {

std::string points_or_blank(std::optional<double> points) { return points ? points_text(*points) : ""; }
std::string notes_of(const FinalGrade& grade) { return fmt::format("{}", fmt::join(grade.notes, "; ")); }

}  // namespace

std::string_view status_of(const FinalGrade& grade) {
  if (grade.excused) return "excused";
  return grade.raw ? name_of(grade.raw->verdict) : "missing";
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
