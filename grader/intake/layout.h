// How each LMS names the files of a download, and so whose each one is.
#pragma once

#include <functional>
#include <optional>

#include "people/person.h"
#include "support/enum_names.h"
#include "support/files.h"
#include "support/moment.h"

namespace gridmark {

enum class Lms : std::uint8_t { folders, canvas, moodle, d2l, blackboard, gradescope };

constexpr auto enum_names(Lms /*tag*/) {
  return std::to_array<std::string_view>({"student folders", "Canvas", "Moodle", "D2L", "Blackboard", "Gradescope"});
}

/// What one name at the top of a download says.
struct Placement {
  std::string student;          ///< the same in every download, and fit to name a folder
  std::vector<Person> members;  ///< more than one if the download lists a group's
  std::optional<Moment> time;
  bool marked_late = false;
  std::string file;  ///< the student's own name for it; empty if it is a folder of their files
};

struct Layout {
  Lms lms = Lms::folders;
  fs::path root;  ///< the folder, within the download, that holds the students' entries
  std::function<std::optional<Placement>(const std::string& name, bool is_folder)> place;
};

struct ListedEntry {
  fs::path path;
  bool is_folder = false;
};

constexpr std::string_view kGradescopeMetadata = "submission_metadata.yml";

/// `metadata` is the text of Gradescope's file of that name, if there is one. In an archive, a folder around the
/// students' folders is looked through. Throws Unreadable.
Layout detect_layout(const std::vector<ListedEntry>& entries, const std::string& metadata, bool is_archive);

/// `text` with nothing in it that a folder's name cannot have.
std::string folder_name(const std::string& text);

}  // namespace gridmark
