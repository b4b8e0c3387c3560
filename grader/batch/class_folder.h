#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace gridmark {

/// What one student handed in for one lab.
struct Handin {
  std::string student, lab;
  std::vector<fs::path> candidates;  ///< gradable only if there is exactly one
};

struct Intake {
  std::vector<std::string> students;
  std::vector<Handin> handins;  ///< none for a lab that a student has no file for
};

/// Reads a folder with one folder for each student. Throws SetupError if it is not one.
Intake read_class_folder(const fs::path& folder, const std::vector<std::string>& labs);

}  // namespace gridmark
