#include "term/gradebook.h"

#include <fmt/format.h>

#include <algorithm>

#include "people/table.h"
#include "report/html.h"
#include "report/phrases.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string points_or_blank(std::optional<double> points) { return points ? points_text(*points) : ""; }
std::string notes_of(const FinalGrade& grade) { return fmt::format("{}", fmt::join(grade.notes, "; ")); }

Html standing_row(const GradebookRow& row, const std::string& lab, const Standing& standing) {
  const std::string status(status_of(standing));
  const Html link = Html::element("a", {{"href", link_to({"results", standing.submitter, lab + ".html"})}}, lab);
  return Html::row("td",
                   {row.student, standing.raw ? link : Html(lab), Html::element("span", {{"class", status}}, status),
                    standing.score ? points_text(*standing.score) + " / " + points_text(standing.max_score) : "",
                    standing.raw ? standing.raw->first_finding : "", notes_of(standing)});
}

Html lab_summary(const Gradebook& gradebook, const std::string& lab) {
  std::map<std::string_view, int> counts;
  for (const GradebookRow& row : gradebook.rows) ++counts[status_of(row.labs.at(lab))];
  const auto count = [&](const char* status) { return std::to_string(counts[status]); };
  return Html::row("td", {lab, count("pass"), count("fail"), count("unjudged"), count("missing"), count("excused")});
}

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

std::string class_page(const Gradebook& gradebook) {
  Html labs = Html::row("th", {"lab", "pass", "fail", "unjudged", "missing", "excused"});
  for (const auto& [lab, max_score] : gradebook.labs) labs += lab_summary(gradebook, lab);
  Html students = Html::row("th", {"student", "lab", "status", "score", "first finding", "notes"});
  for (const GradebookRow& row : gradebook.rows) {
    for (const auto& [lab, standing] : row.labs) {
      if (standing.raw || !standing.notes.empty()) students += standing_row(row, lab, standing);
    }
    if (!row.remark.empty()) students += Html::row("td", {row.student, "", "", "", "", row.remark});
  }
  return Html::page("Class results", Html::element("h1", "Class results") + Html::element("table", labs) +
                                         Html::element("h2", "Students") + Html::element("table", students));
}

}  // namespace gridmark
