#include "course/gradebook/class_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/gradebook/concerns.h"
#include "course/gradebook/lab_view.h"
#include "course/gradebook/leaderboard.h"
#include "report/page_parts.h"
#include "report/phrases.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A list of concerns starts open if it keeps grades open, and is no longer than this.
constexpr std::size_t kFewConcerns = 20;

struct ConcernWording {
  const char* name = "";
  const char* action = "";
  const char* command = "";  ///< ends the sentence that `action` starts
};

ConcernWording wording_of(ConcernKind kind) {
  using enum ConcernKind;
  switch (kind) {
    case unjudged:
      return {"Not judged", "These have no score. Read each file, and set its score with",
              "gridmark adjust --override"};
    case conflict:
      return {"Several files could count", "Choose one, or set the score with", "gridmark adjust --override"};
    case lateness:
      return {"Late by an unknown time", "Say when each was handed in, with", "gridmark adjust --submitted"};
    case held: return {"Held back from export"};
    case partly_judged:
      return {"Judged in part",
              "These fail, and some of their cases could not be run. Judge those, and set the score with",
              "gridmark adjust --override"};
    case staff_points: return {"Waiting for the staff's points", "Give them with", "gridmark adjust --points"};
    case untimed: return {"Not timed", "This was not the student's doing. To time them again, run", "gridmark resume"};
    case late_doubt: return {"Doubts about lateness"};
    case possible_group: return {"May be a group's work"};
    case stub: return {"Untouched stubs", "The student may have handed in the wrong file."};
    case roster: return {"Not on the roster"};
    case stray_work: return {"Files that could be work, but are no student's"};
    case run_note: return {"Notes on this run"};
    case no_file: return {"Students with no file for any lab"};
  }
  return {};
}

View concern_view(const Concern& concern) {
  if (concern.row == nullptr) return {{"why", concern.why}};
  if (concern.lab.empty()) return {{"who", concern.row->student}, {"why", concern.why}};
  return {{"who", concern.row->student + ", " + concern.lab},
          {"link", result_link(concern.row->labs.at(concern.lab), concern.lab)},
          {"why", concern.why}};
}

/// The concerns by kind, in two parts: those that keep a grade open, and the rest.
View attention_view(const std::vector<Concern>& concerns) {
  std::map<ConcernKind, View> by_kind;
  for (const Concern& concern : concerns) by_kind[concern.kind].push_back(concern_view(concern));
  View parts = View::array();
  for (const bool is_urgent : {true, false}) {
    View part{{"heading", is_urgent ? "Grades that wait for you" : "Worth a look"},
              {"tone", is_urgent ? "warning" : ""}};
    for (const auto& [kind, items] : by_kind) {
      if (keeps_grade_open(kind) != is_urgent) continue;
      const ConcernWording wording = wording_of(kind);
      part["concerns"].push_back({{"name", wording.name},
                                  {"action", wording.action},
                                  {"command", wording.command},
                                  {"count", items.size()},
                                  {"is_open", is_urgent && items.size() <= kFewConcerns},
                                  {"items", items}});
    }
    if (part.contains("concerns")) parts.push_back(std::move(part));
  }
  return parts;
}

View tiles_view(const Gradebook& gradebook, const std::vector<Concern>& concerns) {
  std::map<std::string_view, std::size_t> statuses;
  for (const GradebookRow& row : gradebook.rows) {
    for (const auto& [lab, grade] : row.labs) ++statuses[status_of(grade)];
  }
  std::set<std::pair<const GradebookRow*, std::string>> open;
  for (const Concern& concern : concerns) {
    if (keeps_grade_open(concern.kind)) open.emplace(concern.row, concern.lab);
  }
  View tiles;
  const auto add = [&](std::size_t count, const char* one, const char* several, const char* tone = "") {
    tiles.push_back({{"value", readable_number(count)}, {"meaning", count == 1 ? one : several}, {"tone", tone}});
  };
  add(open.size(), "grade needs you", "grades need you", open.empty() ? "good" : "warning");
  add(gradebook.rows.size(), "student", "students");
  if (gradebook.order.size() > 1) add(gradebook.order.size(), "lab", "labs");
  add(statuses["pass"], "file passes", "files pass");
  add(statuses["fail"], "file fails", "files fail");
  add(statuses["missing"], "file is missing", "files are missing");
  return tiles;
}

/// A student's score in each lab.
View matrix_row(const Gradebook& gradebook, const GradebookRow& row) {
  View view = name_view(row);
  for (const std::string& lab : gradebook.order) {
    const LabGrade& grade = row.labs.at(lab);
    const char* no_score = grade.excused ? "ex" : grade.raw ? "open" : "";
    view["cells"].push_back({{"link", result_link(grade, lab)},
                             {"status", status_of(grade)},
                             {"score", grade.score ? points_text(*grade.score) : no_score}});
  }
  return view;
}

}  // namespace

std::string class_page(const Gradebook& gradebook) {
  const std::vector<Concern> concerns = concerns_of(gradebook);
  const bool has_several_labs = gradebook.order.size() > 1;
  View page{{"title", "Class results"},
            {"tiles", tiles_view(gradebook, concerns)},
            {"attention", attention_view(concerns)},
            {"has_several_labs", has_several_labs},
            {"boards", leaderboards_view(leaderboards(gradebook))}};
  for (const std::string& lab : gradebook.order) page["labs"].push_back(lab_view(gradebook, lab));
  for (const GradebookRow& row : gradebook.rows) {
    if (has_several_labs) page["matrix"].push_back(matrix_row(gradebook, row));
    if (row.slip_days_left != SlipBalance{gradebook.slip_days})
      page["slip_days"].push_back({{"student", row.student}, {"left", balance_text(row.slip_days_left)}});
  }
  if (page.contains("slip_days")) page["term_slip_days"] = counted(gradebook.slip_days, "slip day");
  page["has_boards"] = !page["boards"].empty();

  add_section(page, "attention", "Needs a person");
  if (has_several_labs) add_section(page, "labs", "Labs");
  if (gradebook.order.size() == 1) add_section(page, page["labs"][0]["id"], gradebook.order[0]);
  if (!page["boards"].empty()) add_section(page, "leaderboard", "Leaderboard");
  if (page.contains("slip_days")) add_section(page, "slip-days", "Slip days");
  add_section(page, "students", "Students");
  return render_file("class.html", page);
}

}  // namespace gridmark
