#pragma once

#include "course/roster/roster.h"
#include "support/enum_names.h"

namespace gridmark {

enum class SheetFormat : std::uint8_t { canvas, moodle, d2l, csv };

constexpr auto enum_names(SheetFormat /*tag*/) {
  return std::to_array<std::string_view>({"canvas", "moodle", "d2l", "csv"});
}

/// How to recognise the grade column among a sheet's headings.
struct ColumnName {
  std::vector<std::string> titles;  ///< tried in turn; if the sheet has none, a column is added with the first
  std::vector<std::string> rivals;  ///< the ids of all labs, so that another lab's column is not taken
  std::vector<std::string> labs;    ///< the ids and the titles of the labs that are exported
};

/// An LMS's own grade sheet, whose columns are filled in one after another.
class Sheet {
 public:
  Sheet(SheetFormat format, Roster roster) : format_(format), roster_(std::move(roster)) {}

  /// Finds or adds the column that the members below then refer to. Throws SetupError if the sheet is not of its
  /// format, if the column or its maximum is in doubt, or if it was chosen before.
  void turn_to(const ColumnName& name, double max_score);

  const std::vector<Person>& people() const { return roster_.people; }
  const std::string& heading() const { return roster_.table.header[column_]; }
  /// The heading without what the LMS adds to it.
  std::string title() const;
  /// The number that Canvas or Blackboard has given the column, if any.
  std::string number() const;
  bool column_is_new() const { return column_is_new_; }
  /// The column's maximum points in the LMS, if the sheet gives them.
  std::optional<double> maximum() const { return maximum_; }

  /// `person` is an index into `people`. Empty if the cell has only the LMS's word for work that is not graded yet.
  std::string grade(std::size_t person) const;
  void fill(std::size_t person, const std::string& text) {
    roster_.table.rows[roster_.rows[person]].cells[column_] = text;
  }
  /// The file to upload: the id columns and the grade columns, or the whole sheet where the LMS needs that.
  std::string csv() const;

 private:
  void choose_column(const ColumnName& name, const std::string& new_heading, std::size_t new_place);
  void prepare_canvas(const ColumnName& name, double max_score);
  void prepare_moodle(const ColumnName& name);
  void prepare_d2l(const ColumnName& name);
  void prepare_other(const ColumnName& name);
  /// Limits the upload to the columns with these headings and the grade columns.
  void keep_only(std::initializer_list<std::string_view> headings);
  void read_maximum(const Table::Row& row, std::size_t column);
  void require(bool holds, const char* what) const;

  SheetFormat format_;
  Roster roster_;
  std::size_t column_ = 0;
  bool column_is_new_ = false;
  std::vector<std::size_t> chosen_;    ///< `column_` and those before it
  std::vector<std::size_t> uploaded_;  ///< the columns in the upload; empty for all
  Quoting quoting_ = Quoting::where_needed;
  std::optional<double> maximum_;
};

}  // namespace gridmark
