#include "batch/gradebook.h"

#include "report/html.h"
#include "report/phrases.h"

namespace gridmark {
namespace {

/// Quoted where CSV needs it, and marked as text where a spreadsheet would see a formula.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string gradebook_csv(const Gradebook& gradebook) {
  std::string csv = "student";
  for (const std::string& lab : gradebook.labs) {
    for (const char* suffix : {"", " max", " verdict"}) csv += "," + text_cell(lab + suffix);
  }
  for (const auto& [student, grades] : gradebook.grades) {
    csv += "\n" + text_cell(student);
    for (const std::string& lab : gradebook.labs) {
      if (!grades.contains(lab)) {
        csv += ",,,missing";
        continue;
      }
      const Grade& grade = grades.at(lab);
      csv += "," + (grade.score ? points_text(*grade.score) : "") + "," + points_text(grade.max_score) + ",";
      csv += name_of(grade.verdict);
    }
  }
  return csv + "\n";
}

std::string class_page(const Gradebook& gradebook) {
  Html rows = Html::row("th", {"student", "lab", "verdict", "score", "first finding"});
  for (const auto& [student, grades] : gradebook.grades) {
    if (grades.empty()) rows += Html::row("td", {student, "", "nothing handed in", "", ""});
    for (const auto& [lab, grade] : grades) {
      const std::string verdict(name_of(grade.verdict));
      const std::optional<Finding>& finding = grade.first_finding;
      rows +=
          Html::row("td", {student, Html::element("a", {{"href", link_to({"results", student, lab + ".html"})}}, lab),
                           Html::element("span", {{"class", verdict}}, verdict),
                           grade.score ? points_text(*grade.score) + " / " + points_text(grade.max_score) : "",
                           finding ? Html::element("b", name_of(finding->kind)) + " " + finding->message : Html()});
    }
  }
  return Html::page("Class results", Html::element("h1", "Class results") + Html::element("table", rows));
}

}  // namespace gridmark
