#include "course/lms/mapping.h"

#include "course/roster/table.h"

namespace gridmark {

std::vector<Mapping> read_mappings(const fs::path& file) {
  const Table table = read_table(
      file, [](const Table& t) { return t.column({"student"}) && t.column({"id"}); }, "`student` and `id`");
  const auto student = table.column({"student"}), id = table.column({"id"});
  std::vector<Mapping> mappings;
  std::map<std::string, std::string> ids;
  for (const Table::Row& row : table.rows) {
    const Mapping mapping{without_formula_mark(Table::cell(row, student)), without_formula_mark(Table::cell(row, id))};
    if (mapping.student.empty() || mapping.id.empty()) table.fail(row, "it needs both a student and an id");
    if (ids.emplace(mapping.student, mapping.id).first->second != mapping.id)
      table.fail(row, mapping.student + " has two ids; keep one");
    mappings.push_back(mapping);
  }
  return mappings;
}

std::string mappings_csv(const std::vector<Mapping>& mappings) {
  std::map<std::string, std::size_t> last;
  for (std::size_t i = 0; i < mappings.size(); ++i) last[mappings[i].student] = i;
  std::string csv = csv_line({"student", "id"});
  for (std::size_t i = 0; i < mappings.size(); ++i) {
    if (last[mappings[i].student] == i) csv += csv_line({mappings[i].student, mappings[i].id});
  }
  return csv;
}

}  // namespace gridmark
