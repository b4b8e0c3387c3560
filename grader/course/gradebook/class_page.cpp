#include "course/gradebook/class_page.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "course/gradebook/leaderboard.h"
#include "report/phrases.h"
#include "report/template.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kBins = 11;

std::string result_link(const LabGrade& grade, const std::string& lab) {
  return fmt::format("results/{}/{}{}.html", url_segment(grade.submitter), url_segment(lab),
                     grade.earlier_source.empty() ? "" : "/" + url_segment(grade.earlier_source));
}

std::string status_counts(const Gradebook& gradebook, const std::string& lab) {
  std::vector<std::string> parts;
  for (const std::string_view status : {"pass", "fail", "unjudged", "missing", "excused"}) {
    const auto count = std::ranges::count(gradebook.rows, status,
                                          [&](const GradebookRow& row) { return status_of(row.labs.at(lab)); });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, status));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

/// Each bin covers a tenth of the maximum score, and full marks have a bin of their own.
View score_histogram(const Gradebook& gradebook, const std::string& lab) {
  std::array<int, kBins> bins{};
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (grade.score && grade.max_score > 0)
      ++bins[std::clamp(static_cast<int>(10 * *grade.score / grade.max_score), 0, kBins - 1)];
  }
  const double tallest = std::max(1, std::ranges::max(bins));
  View bars;
  for (int bin = 0; bin < kBins; ++bin) {
    bars.push_back({{"x", 52 * bin},
                    {"height", 110 * bins[bin] / tallest},
                    {"count", bins[bin]},
                    {"label", bin + 1 < kBins ? fmt::format("{}%+", 10 * bin) : "full"}});
  }
  return bars;
}

/// The students grouped by their bug, with the largest group first.
View common_bugs(const Gradebook& gradebook, const std::string& lab) {
  std::map<FirstError, View> students_by_bug;
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (grade.raw && grade.raw->bug)
      students_by_bug[*grade.raw->bug].push_back({{"student", row.student}, {"link", result_link(grade, lab)}});
  }
  View::array_t groups;
  for (const auto& [bug, students] : students_by_bug) {
    groups.push_back({{"count", counted(students.size(), "student")},
                      {"kind", bug.kind},
                      {"help", bug.help},
                      {"students", students}});
  }
  std::ranges::stable_sort(groups, std::greater(), [](const View& group) { return group["students"].size(); });
  return groups;
}

struct PassRate {
  std::string name;
  int passed = 0, judged = 0;
};

View pass_rates(const Gradebook& gradebook, const std::string& lab) {
  std::vector<PassRate> rates;
  for (const GradebookRow& row : gradebook.rows) {
    const std::optional<RawGrade>& raw = row.labs.at(lab).raw;
    if (!raw) continue;
    for (const CaseMark& mark : raw->cases) {
      auto rate = std::ranges::find(rates, mark.name, &PassRate::name);
      if (rate == rates.end()) rate = rates.insert(rate, {mark.name});
      rate->passed += mark.passed ? 1 : 0;
      ++rate->judged;
    }
  }
  View view;
  for (const auto& [name, passed, judged] : rates)
    view.push_back({{"name", name}, {"passed", passed}, {"judged", judged}});
  return view;
}

View grade_view(const GradebookRow& row, const std::string& lab, const LabGrade& grade) {
  return {{"student", row.student},
          {"lab", lab},
          {"link", grade.raw ? result_link(grade, lab) : ""},
          {"status", status_of(grade)},
          {"score", grade.score ? points_text(*grade.score) + " / " + points_text(grade.max_score) : ""},
          {"first_finding", grade.raw ? grade.raw->first_finding : ""},
          {"notes", fmt::to_string(fmt::join(grade.notes, "; "))}};
}

}  // namespace

std::string class_page(const Gradebook& gradebook) {
  View view{{"title", "Class results"}, {"columns", {"student", "lab", "status", "score", "first finding", "notes"}}};
  for (const std::string& lab : gradebook.order) {
    const View bugs = common_bugs(gradebook, lab);
    view["labs"].push_back({{"lab", lab},
                            {"status_counts", status_counts(gradebook, lab)},
                            {"bins", score_histogram(gradebook, lab)},
                            {"has_bugs", !bugs.empty()},
                            {"bugs", bugs},
                            {"rates", pass_rates(gradebook, lab)}});
  }
  for (const GradebookRow& row : gradebook.rows) {
    for (const std::string& lab : gradebook.order) {
      const LabGrade& grade = row.labs.at(lab);
      if (grade.raw || !grade.notes.empty()) view["rows"].push_back(grade_view(row, lab, grade));
    }
    if (!row.remark.empty()) view["rows"].push_back({{"student", row.student}, {"notes", row.remark}});
    if (row.slip_days_left != SlipBalance{gradebook.slip_days})
      view["slip_days"].push_back({{"student", row.student}, {"left", balance_text(row.slip_days_left)}});
  }
  if (view.contains("slip_days")) view["term_slip_days"] = counted(gradebook.slip_days, "slip day");
  view["boards"] = leaderboards_view(leaderboards(gradebook));
  view["has_boards"] = !view["boards"].empty();
  return render_file("class.html", view);
}

}  // namespace gridmark
