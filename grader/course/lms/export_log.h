#pragma once

#include <set>
#include <string>
#include <tuple>

#include "support/files.h"

namespace gridmark {

/// Every grade that a run has exported. It tells a cell that the run may change from one that someone else filled in.
class ExportLog {
 public:
  ExportLog() = default;
  /// Empty if there is no such file. Throws SetupError.
  explicit ExportLog(const fs::path& file);

  /// An LMS may show a number in another form than it was given.
  bool has(const std::string& column, const std::string& id, const std::string& cell) const;
  void add(const std::string& column, const std::string& id, const std::string& cell);
  std::string csv() const;

 private:
  std::set<std::tuple<std::string, std::string, std::string>> entries_;
};

/// Equal for two cells that hold the same grade, as "8.5" and "8,50" do.
std::string grade_key(const std::string& cell);

}  // namespace gridmark
