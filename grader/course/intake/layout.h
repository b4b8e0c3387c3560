// Tells from the names in a download which LMS made it, and whose file each entry is.
#pragma once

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

/// What an LMS records about one attempt. The members' names are keys in run.json.
struct LmsRecord {
  Lms lms = Lms::folders;
  std::string label;  ///< identifies the attempt among the student's: a date as written, or Gradescope's folder
  std::optional<Moment> time;
  std::string unread_time;  ///< the text, if there is a time that cannot be read
  bool marked_late = false;
  std::optional<Moment> extension;
  bool has_unread_extension = false;
  std::uint64_t file_id = 0;     ///< Canvas's upload id, which rises with each upload; the highest in the attempt
  std::optional<Moment> packed;  ///< Gradescope and Moodle: when the download's archive was made, in no known zone
  std::optional<Moment> as_of;   ///< the latest time in Gradescope's metadata, or among the student's attempts
  std::vector<Moment> history;   ///< Gradescope: the times of the student's inactive attempts
};

/// A person or a group, as a download names them.
struct Identity {
  std::string key;  ///< the account's key: the same in every download with this name, and safe as a folder's name
  Person person;
  std::string title;  ///< the part of the entry's name that would be a group's name, if the work is a group's
  std::vector<Person> readings;  ///< each way to split a Canvas or Blackboard name, if the right one is unknown
};

/// What the name of one top-level entry says: whose it is, and which attempt it belongs to.
struct Placement {
  std::vector<Identity> members;  ///< more than one if the download lists a group's members
  LmsRecord record;
  std::string file;  ///< the student's own name for the file; empty if the entry is a folder of their files
};

/// The names directly in a folder, each with whether it is itself a folder.
using FolderListing = std::map<std::string, bool>;
/// By the entry's name. Entries that belong to no student are left out.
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

/// Looks inside any single folder that wraps the students' entries. The roster, which may be empty, decides names that
/// can be split in several ways. Throws Unreadable.
Layout detect_layout(const DownloadListing& download, const std::vector<Person>& roster);

/// `text`, made safe as a folder's name. Different texts give different names.
std::string folder_name(const std::string& text);

}  // namespace gridmark
