// How each LMS names the files of a download, and so whose each one is.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "course/roster/matching.h"
#include "support/datetime.h"
#include "support/files.h"

namespace gridmark {

enum class Lms : std::uint8_t { folders, canvas, moodle, d2l, blackboard, gradescope };

constexpr auto enum_names(Lms /*tag*/) {
  return std::to_array<std::string_view>({"student folders", "Canvas", "Moodle", "D2L", "Blackboard", "Gradescope"});
}

/// What an LMS says of one attempt. A student can name none of it.
struct LmsRecord {
  Lms lms = Lms::folders;
  std::string label;  ///< what tells it from the student's other attempts: a date as written, or Gradescope's folder
  std::optional<Moment> time;
  std::string unread_time;  ///< the text, if there is a time that cannot be read
  bool marked_late = false;
  std::optional<Moment> extension;
  bool has_unread_extension = false;
  std::uint64_t file_id = 0;     ///< Canvas's, which rises with each upload; the highest of the attempt's files
  std::optional<Moment> packed;  ///< Gradescope and Moodle: when the download's archive was made, in no known zone
  std::optional<Moment> as_of;   ///< the latest time in Gradescope's metadata, or of the student's own attempts
  std::vector<Moment> history;   ///< Gradescope: the times of the student's submissions that are not active
};

/// Whom a download names.
struct Identity {
  std::string key;  ///< the same in every download for as long as the name is, and fit to name a folder
  Person person;
  std::string title;  ///< the part of the entry's name that would be a group's name, if the work is a group's
  std::vector<Person> readings;  ///< every way to split a Canvas or Blackboard name, if nothing says which is right
};

/// What one name at the top of a download says.
struct Placement {
  std::vector<Identity> members;  ///< more than one if the download lists a group's
  LmsRecord record;
  std::string file;  ///< the student's own name for it; empty if it is a folder of their files
};

/// Whether each name directly in a folder is a folder's.
using FolderListing = std::map<std::string, bool>;
/// By name. Those that are no student's are left out.
using Placements = std::map<std::string, Placement>;

struct Layout {
  Lms lms = Lms::folders;
  fs::path root;  ///< the folder, within the download, that holds the students' entries
  Placements placements;
};

struct ListedEntry {
  fs::path path;
  bool is_folder = false;
};

/// What a first pass over a download finds.
struct DownloadListing {
  std::vector<ListedEntry> entries;
  std::map<fs::path, std::string> records;  ///< the text of Gradescope's metadata and of Blackboard's receipts
  bool is_archive = false;
  std::optional<Moment> packed;  ///< the time of Gradescope's metadata, or else of the newest file
};

constexpr std::string_view kGradescopeMetadata = "submission_metadata.yml";

/// In an archive, a folder around the students' folders is looked through. The roster, which may be empty, settles
/// names that can be split in several ways. Throws Unreadable.
Layout detect_layout(const DownloadListing& download, const std::vector<Person>& roster);

/// `text` with nothing in it that a folder's name cannot have. Texts that differ give names that differ.
std::string folder_name(const std::string& text);

}  // namespace gridmark
