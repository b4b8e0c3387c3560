#pragma once

#include <set>
#include <string>
#include <tuple>

#include "support/files.h"

namespace gridmark {

/// Every grade exported from a run folder. An export may change these cells, but not those that others filled in.
class ExportLog {
 public:
  ExportLog() = default;
  /// Empty if there is no such file. Throws SetupError.
  explicit ExportLog(const fs::path& file);

  /// Compares by `grade_key`, because an LMS may show a number in another form than it was uploaded in.
  bool has(const std::string& column, const std::string& id, const std::string& cell) const;
  void add(const std::string& column, const std::string& id, const std::string& cell);
  std::string csv() const;

 private:
  std::set<std::tuple<std::string, std::string, std::string>> entries_;
};

/// Equal for two cells that hold the same grade, as "8.5" and "8,50" do.
std::string grade_key(const std::string& cell);

}  // namespace gridmark
