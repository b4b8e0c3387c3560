// Plays a term from download to upload in the test's own process. Nothing is compiled: a file's text holds its score.
#pragma once

#include <gmock/gmock.h>

#include "common/archives.h"
#include "course/batch/build_gradebook.h"
#include "course/batch/import.h"
#include "course/lms/fill_grades.h"

namespace gridmark::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

/// A file for `indexing` or `transpose` that scores this much of 100.
std::string work(int score);
/// What students are given for a lab.
std::string stub_of(const std::string& lab);

/// The same files, in an archive that was made at noon on this day of March 2031.
std::vector<Packed> packed_on(int day, std::vector<Packed> files);

using Scores = std::map<std::string, std::string>;

class Term {
 public:
  /// `late` is the rubric's, as in "{due: 2031-03-04 23:59, percent_per_day: 10}".
  explicit Term(std::string late = {}, const std::vector<std::string>& labs = {"indexing"});

  /// Imports a download, as a zip, and grades it. The manifest is saved and read back, to test its format too.
  ImportedDownload grade(const std::vector<Packed>& files, const std::string& roster = {});
  void set_course(const std::string& yaml);
  void adjust(const std::string& student, Action action, const std::string& value = {});

  Gradebook gradebook() const;
  /// By key: the final score in this lab or the first, or else its status, or "waiting".
  Scores scores(const std::string& lab = {}) const;
  /// Exports under `plan`. Later exports know what this one wrote, as they do in a run folder.
  Exported fill(SheetFormat format, const std::string& sheet, const std::vector<Mapping>& mappings = {});
  /// The last column of the upload, or the one with this heading, joined by commas.
  std::string column(SheetFormat format, const std::string& sheet, const std::string& heading = {});

  fs::path place(const std::string& name) const { return folder_.path() / name; }

 private:
  Roster roster_of(const std::string& text) const;
  void judge();

  TempFolder folder_;
  Installation installation_;
  std::string late_;
  std::vector<LabWithStub> labs_;
  ExportLog log_;

 public:
  RunFolder run{folder_.path() / "run", RunAccess::create};
  ExportPlan plan;
  std::function<void(const SubmissionKey&, Result&)> edit_result;
};

}  // namespace gridmark::testing
