#include "course/gradebook/class_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/phrases.h"
#include "report/svg.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kBins = 11;

constexpr const char* kSortScript = R"(
for (const button of document.querySelectorAll('#students th button')) button.onclick = () => {
  const head = button.parentNode, body = head.closest('table').tBodies[0];
  const sign = head.ariaSort == 'ascending' ? -1 : 1, order = new Intl.Collator('en', {numeric: true});
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const key = row => row.cells[head.cellIndex].textContent, score = row => parseFloat(key(row) || -1);
  const compare = button.textContent == 'score' ? (a, b) => score(a) - score(b) : (a, b) => order.compare(key(a), key(b));
  body.replaceChildren(...[...body.rows].sort((a, b) => sign * compare(a, b)));
};
)";

Html result_link(const LabGrade& standing, const std::string& lab, const std::string& words) {
  return Html::element("a", {{"href", link_to({"results", standing.submitter, lab + ".html"})}}, words);
}

Html status_counts(const Gradebook& gradebook, const std::string& lab) {
  std::vector<std::string> parts;
  for (const std::string_view status : {"pass", "fail", "unjudged", "missing", "excused"}) {
    const auto count = std::ranges::count(gradebook.rows, status,
                                          [&](const GradebookRow& row) { return status_of(row.labs.at(lab)); });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, status));
  }
  return Html::element("p", fmt::format("{}", fmt::join(parts, ", ")));
}

/// In tenths of the maximum, with full marks in a bin of their own.
Html distribution(const Gradebook& gradebook, const std::string& lab) {
  std::array<int, kBins> bins{};
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& standing = row.labs.at(lab);
    if (standing.score && standing.max_score > 0)
      ++bins[std::clamp(static_cast<int>(10 * *standing.score / standing.max_score), 0, kBins - 1)];
  }
  const double tallest = std::max(1, std::ranges::max(bins));
  Html bars;
  for (int bin = 0; bin < kBins; ++bin) {
    const double x = 52.0 * bin, height = 110 * bins[bin] / tallest;
    bars += svg::box({x + 3, 130 - height}, {46, height}, svg::kBlue) +
            svg::text({x + 26, 125 - height}, std::to_string(bins[bin]), "middle") +
            svg::text({x + 26, 146}, bin + 1 < kBins ? fmt::format("{}%+", 10 * bin) : "full", "middle");
  }
  return Html::element("h3", "Scores") +
         svg::canvas({52 * kBins, 152}, "students by score", bars + svg::line({0, 130}, {52 * kBins, 130}, svg::kGrey));
}

Html common_bugs(const Gradebook& gradebook, const std::string& lab) {
  std::map<FirstError, std::vector<const GradebookRow*>> by_bug;
  for (const GradebookRow& row : gradebook.rows) {
    const std::optional<RawGrade>& raw = row.labs.at(lab).raw;
    if (raw && raw->bug) by_bug[*raw->bug].push_back(&row);
  }
  std::vector<std::pair<FirstError, std::vector<const GradebookRow*>>> groups(by_bug.begin(), by_bug.end());
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.second.size(); });
  Html html = groups.empty() ? Html() : Html::element("h3", "Students with the same bug");
  for (const auto& [bug, rows] : groups) {
    Html links;
    for (const GradebookRow* row : rows) links += result_link(row->labs.at(lab), lab, row->student) + " ";
    const Html title = Html::element("b", fmt::format("{}, {}", counted(rows.size(), "student"), name_of(bug.kind)));
    html += Html::element("details", {{"class", "bug"}},
                          Html::element("summary", title + ": " + bug.help) + Html::element("p", links)) +
            "\n";
  }
  return html;
}

Html pass_rates(const Gradebook& gradebook, const std::string& lab) {
  struct Rate {
    std::string name;
    int passed = 0, judged = 0;
  };
  std::vector<Rate> rates;
  for (const GradebookRow& row : gradebook.rows) {
    const std::optional<RawGrade>& raw = row.labs.at(lab).raw;
    if (!raw) continue;
    for (const CaseMark& mark : raw->cases) {
      auto rate = std::ranges::find(rates, mark.name, &Rate::name);
      if (rate == rates.end()) rate = rates.insert(rate, {mark.name});
      rate->passed += mark.passed ? 1 : 0;
      ++rate->judged;
    }
  }
  Html cells;
  for (const auto& [name, passed, judged] : rates) {
    const Html bar = Html::element("progress", {{"value", std::to_string(passed)}, {"max", std::to_string(judged)}});
    cells += Html::element("div", Html::element("span", name) + bar +
                                      Html::element("span", fmt::format("{} / {}", passed, judged))) +
             "\n";
  }
  return Html::element("h3", "Passes by case") + Html::element("div", {{"class", "rates"}}, cells);
}

Html standing_row(const GradebookRow& row, const std::string& lab, const LabGrade& standing) {
  const std::string status(status_of(standing));
  return Html::row(
      "td", {row.student, standing.raw ? result_link(standing, lab, lab) : Html(lab),
             Html::element("span", {{"class", status}}, status),
             standing.score ? points_text(*standing.score) + " / " + points_text(standing.max_score) : "",
             standing.raw ? standing.raw->first_finding : "", fmt::format("{}", fmt::join(standing.notes, "; "))});
}

Html student_table(const Gradebook& gradebook) {
  Html heads, rows;
  for (const char* title : {"student", "lab", "status", "score", "first finding", "notes"}) {
    heads += Html::element("th", Html::element("button", title));
  }
  for (const GradebookRow& row : gradebook.rows) {
    for (const auto& [lab, standing] : row.labs) {
      if (standing.raw || !standing.notes.empty()) rows += standing_row(row, lab, standing);
    }
    if (!row.remark.empty()) rows += Html::row("td", {row.student, "", "", "", "", row.remark});
  }
  return Html::element("table", {{"id", "students"}},
                       Html::element("thead", Html::element("tr", heads)) + Html::element("tbody", rows));
}

}  // namespace

std::string class_page(const Gradebook& gradebook) {
  Html body = Html::element("h1", "Class results");
  for (const auto& [lab, max_score] : gradebook.labs) {
    body += Html::element("h2", lab) + status_counts(gradebook, lab) + distribution(gradebook, lab) +
            common_bugs(gradebook, lab) + pass_rates(gradebook, lab);
  }
  return Html::page("Class results", body + Html::element("h2", "Students") + student_table(gradebook), kSortScript);
}

}  // namespace gridmark
