#pragma once

#include <string>
#include <vector>

#include "cuda/compile/source.h"
#include "evidence/finding.h"

namespace gridmark {

struct FileFindings {
  std::string main_file;  ///< its path as the user gave it; other files are beside it
  Source source;
  std::vector<Finding> findings;
  std::vector<std::string> internal_errors;
};

/// The findings as a SARIF 2.1.0 log, which editors and code hosts show on the lines. Each kind of finding that occurs
/// is a rule, whose help is its text in the folder `explanations`.
std::string sarif_log(const std::vector<FileFindings>& files, const fs::path& explanations);

}  // namespace gridmark
