#include "course/gradebook/lab_view.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "report/hint_text.h"
#include "report/page_parts.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kBins = 11;
constexpr double kTallestBin = 104;  ///< in pixels

void add_statuses(const Gradebook& gradebook, const std::string& lab, View& view) {
  std::vector<std::string> parts;
  for (const std::string_view status : {"pass", "fail", "unjudged", "missing", "excused"}) {
    const auto count = std::ranges::count(gradebook.rows, status,
                                          [&](const GradebookRow& row) { return status_of(row.labs.at(lab)); });
    if (status != "excused") view["tally"].push_back(count);
    if (count == 0) continue;
    parts.push_back(fmt::format("{} {}", count, status));
    view["mix"].push_back({{"status", status}, {"count", count}});
  }
  view["status_counts"] = fmt::to_string(fmt::join(parts, ", "));
}

/// Each bin covers a tenth of the maximum score, and full marks have a bin of their own.
void add_scores(const Gradebook& gradebook, const std::string& lab, View& view) {
  std::array<int, kBins> bins{};
  std::vector<double> percents;
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (!grade.score || grade.max_score <= 0) continue;
    ++bins[std::clamp(static_cast<int>(10 * *grade.score / grade.max_score), 0, kBins - 1)];
    percents.push_back(100 * *grade.score / grade.max_score);
  }
  const double tallest = std::max(1, std::ranges::max(bins));
  for (int bin = 0; bin < kBins; ++bin) {
    view["bins"].push_back(
        {{"height", kTallestBin * bins[bin] / tallest},
         {"count", bins[bin]},
         {"label", 10 * bin},
         {"range", bin + 1 < kBins ? fmt::format("{} to {}%", 10 * bin, 10 * bin + 9) : "full marks"}});
  }
  if (percents.empty()) return;
  std::ranges::sort(percents);
  view["median"] = fmt::format("{:.0f}%", (percents[(percents.size() - 1) / 2] + percents[percents.size() / 2]) / 2);
}

/// The students grouped by their bug, with the largest group first.
void add_bugs(const Gradebook& gradebook, const std::string& lab, View& view) {
  std::map<FirstError, View> students_by_bug;
  std::map<FindingKind, int> kinds;
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (!grade.raw || !grade.raw->bug) continue;
    students_by_bug[*grade.raw->bug].push_back({{"student", row.student}, {"link", result_link(grade, lab)}});
    ++kinds[grade.raw->bug->kind];
  }
  View::array_t groups;
  for (const auto& [bug, students] : students_by_bug) {
    groups.push_back({{"count", counted(students.size(), "student")},
                      {"kind", bug.kind},
                      {"help", bug.help},
                      {"students", students}});
  }
  std::ranges::stable_sort(groups, std::greater(), [](const View& group) { return group["students"].size(); });
  view["bugs"] = std::move(groups);
  if (!kinds.empty())
    view["commonest"] = std::ranges::max_element(kinds, {}, [](const auto& kind) { return kind.second; })->first;
}

/// The students grouped by the kind of edit that mends their file, and then by the edit itself.
void add_edits(const Gradebook& gradebook, const std::string& lab, View& view) {
  std::map<EditKind, std::map<std::string, View>> students_by_edit;
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (!grade.raw || !grade.raw->hint) continue;
    const Hint& hint = *grade.raw->hint;
    students_by_edit[hint.kind][hint.summary].push_back(
        {{"student", row.student}, {"link", result_link(grade, lab)}, {"line", hint.lines[0]}});
  }
  View::array_t groups;
  for (const auto& [kind, edits] : students_by_edit) {
    View group{{"need", need_text(kind)}};
    std::size_t count = 0;
    for (const auto& [summary, students] : edits) {
      group["variants"].push_back({{"edit", summary}, {"students", students}});
      count += students.size();
    }
    group.update({{"size", count}, {"count", counted(count, "student")}});
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, std::greater(), [](const View& group) { return group["size"].get<std::size_t>(); });
  view["has_edits"] = !groups.empty();
  view["has_bugs"] = !view["bugs"].empty();
  view["edits"] = std::move(groups);
}

struct PassRate {
  std::string name;
  int passed = 0, judged = 0;

  double percent() const { return percent_of(passed, judged); }
};

void add_pass_rates(const Gradebook& gradebook, const std::string& lab, View& view) {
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
  for (const PassRate& rate : rates) {
    view["rates"].push_back(
        {{"name", rate.name}, {"passed", rate.passed}, {"judged", rate.judged}, {"percent", rate.percent()}});
  }
  if (rates.empty()) return;
  // A large case is judged only for the files whose sample fails it, so few passes alone do not make a case hard.
  const PassRate hardest = std::ranges::max(rates, {}, [](const PassRate& rate) { return rate.judged - rate.passed; });
  view["hardest"] = hardest.passed == hardest.judged ? "no case was failed"
                                                     : fmt::format("{} is failed most, by {}", hardest.name,
                                                                   counted(hardest.judged - hardest.passed, "student"));
}

View grade_view(const GradebookRow& row, const std::string& lab) {
  const LabGrade& grade = row.labs.at(lab);
  View view = name_view(row);
  view.update({{"link", result_link(grade, lab)},
               {"status", status_of(grade)},
               {"score", grade.score ? points_text(*grade.score) + " / " + points_text(grade.max_score) : ""},
               {"first_finding", grade.raw ? grade.raw->first_finding : ""},
               {"notes", fmt::to_string(fmt::join(grade.notes, "; "))}});
  return view;
}

}  // namespace

std::string result_link(const LabGrade& grade, const std::string& lab) {
  if (!grade.raw) return "";
  return fmt::format("results/{}/{}{}.html", url_segment(grade.submitter), url_segment(lab),
                     grade.earlier_source.empty() ? "" : "/" + url_segment(grade.earlier_source));
}

View name_view(const GradebookRow& row) {
  return {{"student", row.student}, {"name", row.person.name == row.student ? "" : row.person.name}};
}

View lab_view(const Gradebook& gradebook, const std::string& lab) {
  View view{{"lab", lab}, {"id", "lab-" + url_segment(lab)}};
  add_statuses(gradebook, lab, view);
  add_scores(gradebook, lab, view);
  add_bugs(gradebook, lab, view);
  add_edits(gradebook, lab, view);
  add_pass_rates(gradebook, lab, view);
  for (const GradebookRow& row : gradebook.rows) view["rows"].push_back(grade_view(row, lab));
  return view;
}

}  // namespace gridmark
