#include "course/lms/export_log.h"

#include "course/roster/names.h"
#include "course/roster/table.h"
#include "report/phrases.h"
#include "score/result.h"
#include "support/text.h"

namespace gridmark {

std::string grade_key(const std::string& cell) {
  const std::optional<double> number = parse_number(cell);
  return number ? points_text(in_hundredths(*number)) : lower_case(trimmed(cell));
}

ExportLog::ExportLog(const fs::path& file) {
  if (!fs::exists(file)) return;
  const Table table = read_table(
      file,
      [](const Table& t) {
        return t.header == Cells{"column", "id", "grade"};
      },
      "`column`, `id` and `grade`");
  for (const Table::Row& row : table.rows) add(row.cells[0], without_formula_mark(row.cells[1]), row.cells[2]);
}

bool ExportLog::has(const std::string& column, const std::string& id, const std::string& cell) const {
  return entries_.contains({column, id, grade_key(cell)});
}

void ExportLog::add(const std::string& column, const std::string& id, const std::string& cell) {
  entries_.emplace(column, id, grade_key(cell));
}

std::string ExportLog::csv() const {
  std::string text = csv_line({"column", "id", "grade"});
  for (const auto& [column, id, grade] : entries_) text += csv_line({column, id, grade});
  return text;
}

}  // namespace gridmark
