#include "batch/class_folder.h"

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

bool is_clutter(const fs::path& path) {
  return path.filename().native().starts_with('.') || path.filename() == "__MACOSX";
}

/// Links are not followed: one could point at another student's file.
void find_files(const fs::path& folder, std::vector<fs::path>& files) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_symlink() || is_clutter(entry.path())) continue;
    if (entry.is_directory()) find_files(entry.path(), files);
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
}

}  // namespace

Intake read_class_folder(const fs::path& folder, const std::vector<std::string>& labs) {
  if (!fs::is_directory(folder)) throw SetupError(folder.string() + " is not a folder");
  Intake intake;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory() && !is_clutter(entry.path())) intake.students.push_back(entry.path().filename());
  }
  if (intake.students.empty()) throw SetupError(folder.string() + " holds no student folders");
  std::ranges::sort(intake.students);
  for (const std::string& student : intake.students) {
    std::vector<fs::path> files;
    find_files(folder / student, files);
    std::ranges::sort(files);
    for (const std::string& lab : labs) {
      Handin handin{student, lab};
      std::ranges::copy_if(files, std::back_inserter(handin.candidates), [&](const fs::path& file) {
        return lower_case(file.filename()) == lower_case(lab) + ".cu";
      });
      if (!handin.candidates.empty()) intake.handins.push_back(std::move(handin));
    }
  }
  return intake;
}

}  // namespace gridmark
