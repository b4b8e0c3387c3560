#pragma once

#include <map>
#include <set>

#include "course/intake/layout.h"

namespace gridmark {

/// The file that was found for a lab in one attempt, or the reason why there is none.
struct StoredFile {
  std::string source;   ///< the digest that names its folder in sources/; empty if there is no file to grade
  std::string owner;    ///< the account in whose part of sources/ that folder is
  std::string origin;   ///< the file's path among those that the student handed in
  std::string problem;  ///< why there is no source
  bool too_large = false;
  bool untouched = false;                          ///< the file is the lab's stub
  std::string build_doubt;                         ///< see FileMatch
  std::set<std::string> headers, missing_headers;  ///< the file names of the headers that it includes
};

struct StoredAttempt {
  LmsRecord record;
  StoredFile handed_in;
  std::optional<StoredFile> replacement;  ///< the file that the staff have supplied instead
  std::string content;                    ///< a digest of all source files in the attempt
  std::vector<std::string> team;          ///< the accounts that the download lists for it, the submitter first
  int sequence = 0;                       ///< the number of the import that added it; used if the LMS gives no order
  std::optional<int> assumed_days;        ///< the days late to assume, if it is marked late and has no time
  std::optional<std::string> version_1_delivery;  ///< version 1's digest, which stands in for `content`

  const StoredFile& file() const { return replacement ? *replacement : handed_in; }
};

/// Everything that was handed in under one key. An account may be a group's, and one person may have several.
struct Account {
  Lms lms = Lms::folders;
  Person person;
  std::string title;                                           ///< see Identity
  std::vector<Person> readings;                                ///< see Identity
  std::map<std::string, std::vector<StoredAttempt>> attempts;  ///< by lab
  std::vector<std::string> file_names;
  std::map<std::string, Moment> lone_headers;  ///< see Submitter
  std::set<std::string> downloads;             ///< the digests of the downloads that had this account
};

struct RosterEntry {
  std::string key;  ///< a person keeps their key from one roster to the next
  Person person;
  std::map<std::string, std::string> groups;  ///< by lab: the person's group when that lab was imported
};

/// A file in a download that could be someone's work, but that belongs to no student.
struct StrayWork {
  std::string name, content, download;
};

/// The content of run.json: all that the downloads and rosters have said so far, and how the folder is graded. The
/// members' names here and in the types above are the file's keys, so renaming one changes the stored format.
struct Manifest {
  std::set<std::string> labs;
  std::set<std::string> own_rubrics;                  ///< the labs whose rubric was given with --rubric
  std::map<std::string, std::string> rubric_origins;  ///< by lab: the file that the stored rubric was copied from
  std::map<std::string, Account> accounts;            ///< by key
  std::vector<RosterEntry> roster, dropped;           ///< the people on the last roster, and those only on earlier ones
  std::set<std::string> labs_with_roster;  ///< the labs whose groups come from a roster given with their download
  std::vector<StrayWork> strays;
  std::string course_seed;    ///< from --course-seed; it varies the inputs and the hidden cases
  std::string course_secret;  ///< used if there is no course seed; it varies only the inputs
  std::string course_origin;  ///< the folder that course.yaml was copied from; run.json may lack this key
  std::string toolkit, card;
  std::map<std::string, std::set<std::string>> sampled_cases;  ///< by lab: the large cases that ran with no reference
  bool finished = false;                                       ///< every result matches the present sources and rubrics
  bool was_version_1 = false;                                  ///< it was migrated as it was read; this is not stored
};

std::string manifest_json(const Manifest& manifest);

/// Reads a run folder's run.json, and migrates version 1. Throws SetupError if it is damaged or of a later version.
Manifest read_manifest(const fs::path& run);

}  // namespace gridmark
