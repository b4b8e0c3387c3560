#include "lms/export.h"

#include <fmt/core.h>

#include <algorithm>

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

std::string score_cell(double score) { return points_text(in_hundredths(score)); }

bool has_work(const GradebookRow& row, const ExportPlan& plan) {
  return std::ranges::any_of(plan.labs, [&](const std::string& lab) {
    const Standing& grade = row.labs.at(lab);
    return !grade.excused && (grade.raw || grade.score);
  });
}

/// Work that matches no one may be that of anyone who seems to have none, so a zero could be a wrong grade.
void withhold_zeros(const GradebookRow& unmatched, ExportPlan& plan, Exported& exported) {
  if (!plan.missing_is_zero || !has_work(unmatched, plan)) return;
  plan.missing_is_zero = false;
  exported.notes.push_back(
      fmt::format("missing work gets no 0 while the work of {} matches no one; say whose it is, or excuse them",
                  unmatched.student));
}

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

void leave_blank(const std::string& who, const Entry& entry, Exported& exported) {
  exported.left_blank.push_back(who + ": " + entry.why_blank);
  exported.any_unjudged = exported.any_unjudged || entry.unjudged;
}

Exported plain_csv(const Gradebook& gradebook, ExportPlan plan, double max_score) {
  Exported exported{csv_line({"student", "name", "score", "max_score", "note"})};
  for (const GradebookRow& row : gradebook.rows) {
    if (row.off_roster) withhold_zeros(row, plan, exported);
  }
  for (const GradebookRow& row : gradebook.rows) {
    const Entry entry = entry_of(row, gradebook, plan, max_score);
    exported.csv += csv_line({row.student, row.person.name, entry.score ? score_cell(*entry.score) : "",
                              points_text(max_score), entry.why_blank});
    if (entry.score) {
      ++exported.filled;
    } else {
      leave_blank(row.student, entry, exported);
    }
  }
  return exported;
}

/// Fills in an LMS's sheet, and accounts for everyone who is in the run or on the sheet.
class Filling {
 public:
  Filling(const Gradebook& gradebook, ExportPlan plan, const Roster& sheet, double max_score)
      : gradebook_(gradebook),
        plan_(std::move(plan)),
        sheet_(plan_.format, sheet, plan_.column, max_score),
        out_of_(plan_.scale ? sheet_.maximum().value_or(max_score) : max_score) {
    exported_.notes = {
        fmt::format("{} the column `{}`", sheet_.column_is_new() ? "added" : "filled in", sheet_.heading())};
    if (out_of_ != max_score) {
      exported_.notes.push_back(
          fmt::format("scaled scores out of {:g} to the sheet's {:g}; --no-scale keeps them", max_score, out_of_));
    }
  }

  Exported run() && {
    const std::vector<std::optional<std::size_t>> matches = match_rows(gradebook_, sheet_, plan_);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (!matches[i]) withhold_zeros(gradebook_.rows[i], plan_, exported_);
    }
    for (std::size_t i = 0; i < matches.size(); ++i) fill_student(gradebook_.rows[i], matches[i]);
    for (std::size_t person = 0; person < sheet_.people().size(); ++person) {
      if (std::ranges::count(matches, std::optional(person)) == 0) fill_stranger(person);
    }
    exported_.csv = sheet_.csv();
    return std::move(exported_);
  }

 private:
  void fill(std::size_t person, const std::string& text) {
    sheet_.fill(person, text);
    ++exported_.filled;
  }

  void fill_student(const GradebookRow& row, std::optional<std::size_t> person) {
    if (!person) {
      return leave_blank(row.student,
                         {.why_blank = "matches no one on the sheet, or more than one; say who it is with --map"},
                         exported_);
    }
    Entry entry = entry_of(row, gradebook_, plan_, out_of_);
    if (entry.excused && plan_.format == SheetFormat::canvas) return fill(*person, "EX");
    // The staff may have marked or excused them in the LMS.
    const std::string before = sheet_.cell(*person);
    if (!entry.excused && !has_work(row, plan_) && !before.empty()) {
      return leave_blank(row.student, {.why_blank = "handed in nothing, so the sheet's " + before + " stays"},
                         exported_);
    }
    if (!entry.score) {
      if (!before.empty()) entry.why_blank += " (this clears the sheet's " + before + ")";
      sheet_.fill(*person, "");
      return leave_blank(row.student, entry, exported_);
    }
    const double most = plan_.format == SheetFormat::moodle ? sheet_.maximum().value_or(*entry.score) : *entry.score;
    if (*entry.score > most)
      exported_.notes.push_back(row.student + " gets the maximum, because Moodle skips a grade above it");
    fill(*person, score_cell(std::min(*entry.score, most)));
  }

  void fill_stranger(std::size_t person) {
    if (plan_.missing_is_zero && sheet_.cell(person).empty()) return fill(person, "0");
    const Person& absent = sheet_.people()[person];
    leave_blank(absent.name.empty() ? absent.ids.front() : absent.name,
                {.why_blank = "is on the sheet, but not in the run, so their cell is as it was"}, exported_);
  }

  const Gradebook& gradebook_;
  ExportPlan plan_;
  Sheet sheet_;
  double out_of_;
  Exported exported_;
};

}  // namespace

Exported export_grades(const Gradebook& gradebook, const ExportPlan& plan) {
  double max_score = 0;
  for (const std::string& lab : plan.labs) max_score += gradebook.labs.at(lab);
  return plan.sheet ? Filling(gradebook, plan, *plan.sheet, max_score).run() : plain_csv(gradebook, plan, max_score);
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
