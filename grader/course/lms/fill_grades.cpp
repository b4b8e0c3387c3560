#include "course/lms/fill_grades.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "course/roster/names.h"
#include "report/phrases.h"

namespace gridmark {
namespace {

/// One student's entry for the column.
struct Entry {
  std::optional<double> score;
  bool excused = false;
  std::string why_blank;
  bool waiting = false;
};

/// Adds up a student's labs. Excused labs are left out, and the rest are scaled up to `max_score`.
Entry entry_of(const GradebookRow& row, const Gradebook& gradebook, const ExportPlan& plan, double max_score) {
  double sum = 0, out_of = 0;
  for (const std::string& lab : plan.labs) {
    const LabGrade& grade = row.labs.at(lab);
    if (grade.excused) continue;
    out_of += gradebook.labs.at(lab);
    if (!grade.hold.empty()) return {.why_blank = lab + " " + grade.hold, .waiting = true};
    if (!grade.score && !grade.raw) {
      if (plan.missing_is_zero) continue;
      return {.why_blank = lab + " is missing"};
    }
    if (!grade.late.days) return {.why_blank = lab + " waits for the staff: " + grade.late.doubt, .waiting = true};
    if (!grade.score && grade.raw->score) return {.why_blank = lab + " is waiting for the staff's points"};
    if (!grade.score) return {.why_blank = lab + " is unjudged: " + grade.raw->first_finding, .waiting = true};
    if (in_hundredths(grade.max_score) != in_hundredths(gradebook.labs.at(lab))) {
      return {.why_blank = fmt::format("{} is out of {:g} and not {:g}, as something was not measured", lab,
                                       grade.max_score, gradebook.labs.at(lab)),
              .waiting = true};
    }
    sum += *grade.score;
  }
  if (out_of == 0)
    return {.excused = true, .why_blank = plan.is_one_of_each ? "excused from " + plan.labs[0] : "excused"};
  return {sum * max_score / out_of};
}

std::string score_cell(double score) { return points_text(in_hundredths(score)); }

double total_points(const Gradebook& gradebook, const ExportPlan& plan) {
  double points = 0;
  for (const std::string& lab : plan.labs) points += gradebook.labs.at(lab);
  return points;
}

template <class Predicate>
bool in_any_lab(const GradebookRow& row, const ExportPlan& plan, Predicate holds) {
  return std::ranges::any_of(plan.labs, [&](const std::string& lab) { return holds(row.labs.at(lab)); });
}

bool has_work(const GradebookRow& row, const ExportPlan& plan) {
  return in_any_lab(row, plan, [](const LabGrade& grade) { return !grade.excused && (grade.raw || grade.score); });
}

/// Why missing work must not get a 0: some work has unknown authors, who may be those students. Empty if it may.
std::string why_no_zeros(const Gradebook& gradebook, const ExportPlan& plan, bool has_sheet) {
  if (!gradebook.stray_work.empty()) {
    return fmt::format(
        "{} is no student's; grade it from a folder named after its student, or take it out of the download",
        gradebook.stray_work[0]);
  }
  if (gradebook.has_doubtful_group)
    return "the roster's group `0` may be a team; give it another name, or leave those cells empty";
  for (const GradebookRow& row : gradebook.rows) {
    const bool is_unmatched = has_sheet ? !row.sheet_entry && row.roster_status != RosterStatus::dropped
                                        : row.roster_status == RosterStatus::unmatched;
    if (is_unmatched && has_work(row, plan))
      return fmt::format("the work of {} matches no one; say whose it is, or excuse them", row.student);
    for (const std::string& lab : plan.labs) {
      const std::string& name = row.labs.at(lab).possible_group;
      if (name.empty()) continue;
      return fmt::format(
          "the work of {} came under the name `{}`, which may be a group's; grade with a roster that has "
          "groups, or confirm with --map that it is theirs alone",
          row.student, name);
    }
  }
  return "";
}

/// Makes the export's first notes, and turns off `missing_is_zero` if a zero could be wrong.
Exported begin_export(const Gradebook& gradebook, ExportPlan& plan, bool has_sheet) {
  Exported exported{.notes = gradebook.notes};
  exported.notes.push_back(fmt::format("{} {}, out of {:g}", plan.labs.size() > 1 ? "added up" : "exported",
                                       fmt::join(plan.labs, " + "), total_points(gradebook, plan)));
  if (const std::string why = plan.missing_is_zero ? why_no_zeros(gradebook, plan, has_sheet) : ""; !why.empty()) {
    plan.missing_is_zero = false;
    exported.notes.push_back("missing work gets no 0 while " + why);
  }
  for (const GradebookRow& row : gradebook.rows) {
    for (const std::string& lab : plan.labs) {
      const Lateness& late = row.labs.at(lab).late;
      if (late.days && !late.doubt.empty())
        exported.notes.push_back(fmt::format("{} {}: {}", row.student, lab, late.doubt));
    }
  }
  return exported;
}

void leave_blank(const std::string& who, const Entry& entry, Exported& exported) {
  exported.left_blank.push_back(who + ": " + entry.why_blank);
  exported.any_waiting = exported.any_waiting || entry.waiting;
}

/// Fills in the present column of an LMS's sheet, and gives a grade or a reason for everyone in the gradebook or on the
/// sheet.
class SheetFiller {
 public:
  SheetFiller(const Gradebook& gradebook, ExportPlan plan, Sheet& sheet, ExportLog& log)
      : gradebook_(gradebook),
        plan_(std::move(plan)),
        sheet_(sheet),
        column_(sheet_.number().empty() ? plain_letters(sheet_.title()) : "#" + sheet_.number()),
        log_(log),
        exported_(begin_export(gradebook, plan_, true)) {
    const double points = total_points(gradebook, plan_);
    out_of_ = plan_.scale ? sheet_.maximum().value_or(points) : points;
    exported_.notes.push_back(
        fmt::format("{} the column `{}`", sheet_.column_is_new() ? "added" : "filled in", sheet_.heading()));
    if (out_of_ != points)
      exported_.notes.push_back(
          fmt::format("scaled scores out of {:g} to the sheet's {:g}; --no-scale keeps them", points, out_of_));
  }

  Exported fill() && {
    for (const GradebookRow& row : gradebook_.rows) fill_row(row);
    if (plan_.format == SheetFormat::moodle && !exported_.changes.empty()) {
      exported_.notes.emplace_back(
          "Moodle skips any row that was graded after this worksheet was downloaded, so download a fresh one for each "
          "export");
    }
    if (plan_.format == SheetFormat::canvas && late_ > 0) {
      exported_.notes.push_back(
          fmt::format("{} of these grades already {} a late penalty; if the course has a late policy in Canvas, Canvas "
                      "takes its own off too",
                      late_, late_ == 1 ? "has" : "have"));
    }
    if (plan_.format == SheetFormat::canvas && slipped_ > 0)
      exported_.notes.emplace_back(
          "Canvas knows nothing of slip days; a late policy there would still take points off");
    return std::move(exported_);
  }

 private:
  /// The person's most trusted id on the sheet, which stays the same if they are renamed.
  std::string id_of(std::size_t person) const {
    const Person& listed = sheet_.people()[person];
    const auto rank = [](const PersonId& id) { return trust_rank(id.kind); };
    return listed.ids.empty() ? plain_letters(listed.name) : id_key(std::ranges::min(listed.ids, {}, rank).text);
  }

  /// Whether an earlier export wrote this cell. An excusal never counts, as the staff may have given it in the LMS too.
  /// A column that an export added had no number then, so the log has it under its title.
  bool was_exported(const std::string& id, const std::string& cell) const {
    return parse_number(cell) && (log_.has(column_, id, cell) || log_.has(plain_letters(sheet_.title()), id, cell));
  }

  void write(const GradebookRow& row, const std::string& text) {
    const std::string before = sheet_.grade(*row.sheet_entry);
    if (grade_key(before) == grade_key(text)) return;
    sheet_.fill(*row.sheet_entry, text);
    exported_.changes.push_back(
        fmt::format("{}: {} -> {}", row.student, before.empty() ? "blank" : before, text.empty() ? "blank" : text));
  }

  /// The text for the cell, or nothing if there is no grade.
  std::optional<std::string> cell_for(const GradebookRow& row, const Entry& entry) {
    if (entry.excused && plan_.format == SheetFormat::canvas) return "EX";
    if (!entry.score) return std::nullopt;
    const double most = plan_.format == SheetFormat::moodle ? sheet_.maximum().value_or(*entry.score) : *entry.score;
    if (*entry.score > most)
      exported_.notes.push_back(row.student + " gets the maximum, because Moodle skips a grade above it");
    return score_cell(std::min(*entry.score, most));
  }

  void fill_row(const GradebookRow& row) {
    if (!row.sheet_entry) {
      const bool dropped = row.roster_status == RosterStatus::dropped;
      return leave_blank(
          row.student,
          {.why_blank = dropped ? "is on neither the roster nor the sheet any more"
                                : "matches no one on the sheet, or more than one; say who it is with --map"},
          exported_);
    }
    Entry entry = entry_of(row, gradebook_, plan_, out_of_);
    const std::optional<std::string> text = cell_for(row, entry);
    const std::string before = sheet_.grade(*row.sheet_entry), id = id_of(*row.sheet_entry);
    const bool is_ours = before.empty() || was_exported(id, before) || (text && grade_key(*text) == grade_key(before));
    // A student with no work here may have been graded or excused in the LMS, so their cell is never overwritten.
    const bool has_nothing = !entry.excused && !entry.waiting && !has_work(row, plan_);
    if (!is_ours && (has_nothing || !plan_.overwrite || (!text && !entry.excused))) {
      const std::string ours = text ? "would get " + *text : entry.why_blank;
      entry.why_blank = has_nothing ? "handed in nothing, so the sheet's " + before + " stays"
                                    : fmt::format("{}, but the sheet's {} is not a score from this run, and stays{}",
                                                  ours, before, text ? "; --overwrite replaces it" : "");
      return leave_blank(plan_.is_one_of_each ? row.student + " in " + plan_.labs[0] : row.student, entry, exported_);
    }
    if (!text) {
      if (plan_.format != SheetFormat::moodle) {
        write(row, "");
      } else if (!before.empty()) {
        entry.why_blank += "; Moodle skips a blank, so its " + before + " stays until it is removed there";
      }
      return leave_blank(row.student, entry, exported_);
    }
    write(row, *text);
    log_.add(column_, id, *text);
    ++exported_.filled;
    slipped_ += in_any_lab(row, plan_, [](const LabGrade& grade) { return grade.late.slip_days > 0; }) ? 1 : 0;
    late_ +=
        in_any_lab(row, plan_, [](const LabGrade& grade) { return grade.late.days > grade.late.slip_days; }) ? 1 : 0;
  }

  const Gradebook& gradebook_;
  ExportPlan plan_;
  Sheet& sheet_;
  std::string column_;  ///< the column's name in the export log
  ExportLog& log_;
  Exported exported_;
  double out_of_ = 0;
  int late_ = 0, slipped_ = 0;
};

/// Adds one column's outcome to the whole. What holds for every column is said once.
void add_column(const Exported& column, const std::string& prefix, Exported& whole) {
  const auto add_new = [](const std::vector<std::string>& lines, std::vector<std::string>& all) {
    const std::set<std::string> said(all.begin(), all.end());
    std::ranges::copy_if(lines, std::back_inserter(all), [&](const std::string& line) { return !said.contains(line); });
  };
  add_new(column.notes, whole.notes);
  add_new(column.left_blank, whole.left_blank);
  for (const std::string& change : column.changes) whole.changes.push_back(prefix + change);
  whole.filled += column.filled;
  whole.any_waiting = whole.any_waiting || column.any_waiting;
}

}  // namespace

Exported export_table(const Gradebook& gradebook, std::vector<ExportPlan> plans) {
  Exported exported;
  Cells header{"student", "name"};
  for (ExportPlan& plan : plans) {
    add_column(begin_export(gradebook, plan, false), "", exported);
    header.push_back(plan.is_one_of_each ? plan.column.titles[0] : "score");
    header.push_back(plan.is_one_of_each ? plan.column.titles[0] + " max" : "max_score");
  }
  header.emplace_back("note");
  exported.csv = csv_line(header);
  for (const GradebookRow& row : gradebook.rows) {
    Cells cells{row.student, row.person.name}, reasons;
    for (const ExportPlan& plan : plans) {
      const double max_score = total_points(gradebook, plan);
      const Entry entry = entry_of(row, gradebook, plan, max_score);
      cells.insert(cells.end(), {entry.score ? score_cell(*entry.score) : "", points_text(max_score)});
      if (entry.score) {
        ++exported.filled;
      } else {
        leave_blank(row.student, entry, exported);
        reasons.push_back(entry.why_blank);
      }
    }
    cells.push_back(fmt::to_string(fmt::join(reasons, "; ")));
    exported.csv += csv_line(cells);
  }
  return exported;
}

Exported export_to_sheet(const Gradebook& gradebook, const std::vector<ExportPlan>& plans, const Roster& sheet,
                         ExportLog& log) {
  Sheet upload(plans.front().format, sheet);
  Exported exported;
  for (const ExportPlan& plan : plans) {
    upload.turn_to(plan.column, total_points(gradebook, plan));
    add_column(SheetFiller(gradebook, plan, upload, log).fill(), plans.size() > 1 ? plan.labs[0] + " of " : "",
               exported);
  }
  exported.csv = upload.csv();
  return exported;
}

}  // namespace gridmark
