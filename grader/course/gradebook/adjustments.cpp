#include "course/gradebook/adjustments.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "course/roster/names.h"
#include "course/roster/table.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

bool takes_number(Action action) { return action == Action::points || action == Action::override; }
bool takes_time(Action action) { return action == Action::extend || action == Action::submitted; }

std::optional<std::size_t> student_column(const Table& table) {
  return table.column({"student", "id", "studentid", "username", "email", "name"});
}

/// The student, the lab, the action, and the file that a time is for.
using Subject = std::tuple<std::string, std::string, Action, std::string>;

}  // namespace

Adjustment make_adjustment(std::string student, std::string lab, Action action, const std::string& value,
                           std::string reason) {
  Adjustment adjustment{std::move(student), std::move(lab), action, 0, {}, std::move(reason)};
  if (adjustment.student.empty()) throw SetupError("it names no student");
  if (adjustment.lab.empty()) throw SetupError("it names no lab; add `--lab ID`");
  if (action == Action::override && adjustment.reason.empty()) throw SetupError("an override needs a reason");
  if (takes_number(action)) {
    const std::optional<double> number = parse_number(value);
    if (!number) throw SetupError(fmt::format("`{}` is not a number of points; write it as in 7.5", value));
    if (action == Action::override && *number < 0) throw SetupError("a score cannot be below 0");
    adjustment.number = *number;
  } else if (takes_time(action)) {
    const std::optional<Moment> time = parse_written_time(value);
    if (!time) throw SetupError(fmt::format("`{}` is not a time; write it as in 2031-03-04 23:59", value));
    adjustment.time = *time;
  }
  return adjustment;
}

std::vector<Adjustment> read_adjustments(const fs::path& file, const std::string& lab) {
  const Table table = read_table(
      file,
      [](const Table& t) {
        return student_column(t) && t.column({"action", "points"});
      },
      "`student`, and either `points` or `action`");
  const auto student = student_column(table), action = table.column({"action"}), lab_column = table.column({"lab"});
  const auto value = table.column({"value", "points"}), reason = table.column({"reason", "comment", "note"});
  const auto digest = table.column({"filedigest"});
  std::vector<Adjustment> adjustments;
  std::set<Subject> seen;
  for (const Table::Row& row : table.rows) {
    if (!action && Table::cell(row, value).empty()) continue;
    const std::string word = action ? plain_letters(Table::cell(row, action)) : "points";
    const std::optional<Action> parsed = parse_enum<Action>(word);
    if (!parsed) table.fail(row, "there is no action `" + word + "`" + suggestion(word, all_names<Action>()));
    try {
      adjustments.push_back(make_adjustment(without_formula_mark(Table::cell(row, student)),
                                            lab_column ? lower_case(Table::cell(row, lab_column)) : lab, *parsed,
                                            Table::cell(row, value), without_formula_mark(Table::cell(row, reason))));
    } catch (const SetupError& error) {
      table.fail(row, error.what());
    }
    Adjustment& added = adjustments.back();
    if (added.action == Action::submitted) added.file = Table::cell(row, digest);
    if (!seen.emplace(added.student, added.lab, added.action, added.file).second) {
      table.fail(row, fmt::format("{} has `{}` twice for {}; keep one", added.student, word, added.lab));
    }
  }
  return adjustments;
}

std::string adjustments_csv(const std::vector<Adjustment>& adjustments) {
  std::string csv = csv_line({"student", "lab", "action", "value", "reason", "file_digest"});
  for (const Adjustment& a : adjustments) {
    const std::string value = takes_number(a.action) ? fmt::format("{}", a.number)
                              : takes_time(a.action) ? to_text(a.time)
                                                     : "";
    csv += csv_line({a.student, a.lab, std::string(name_of(a.action)), value, a.reason, a.file});
  }
  return csv;
}

std::vector<Adjustment> in_force(const std::vector<Adjustment>& adjustments) {
  std::vector<Adjustment> kept;
  std::set<Subject> later;
  for (auto a = adjustments.rbegin(); a != adjustments.rend(); ++a) {
    const bool is_last = !later.contains({a->student, a->lab, Action::clear, ""}) &&
                         later.emplace(a->student, a->lab, a->action, a->file).second;
    if (is_last && a->action != Action::clear) kept.push_back(*a);
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace gridmark
