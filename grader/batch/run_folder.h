#pragma once

#include <optional>

#include "compile/source.h"
#include "score/result.h"

namespace gridmark {

/// All that one class's grading leaves behind. Every file in it is replaced in one step.
class RunFolder {
 public:
  /// Makes the folder if need be, and holds it against other runs. Throws SetupError if it is in use, of a later
  /// version, or some other folder that is not empty.
  explicit RunFolder(fs::path folder);

  const fs::path& path() const { return path_; }

  std::optional<Evidence> evidence(const std::string& student, const std::string& lab) const;
  void store_rubric(const std::string& lab, const fs::path& file) const;
  void store(const std::string& student, const Source& source, const Evidence& evidence, const Result& result) const;

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace gridmark
