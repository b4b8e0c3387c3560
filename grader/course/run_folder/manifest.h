#pragma once

#include <map>
#include <set>

#include "course/intake/layout.h"

namespace gridmark {

/// A lab's file as the run keeps it.
struct StoredFile {
  std::string source;   ///< the digest that names its folder; empty if there is none to grade
  std::string owner;    ///< the key under which that folder lies in sources/
  std::string origin;   ///< where the file was, among the student's own
  std::string problem;  ///< why there is no source
  bool too_large = false;
  bool untouched = false;                          ///< it is the lab's stub
  std::string build_doubt;                         ///< see FileMatch
  std::set<std::string> headers, missing_headers;  ///< the names of those that it includes, without their folders
};

struct StoredAttempt {
  LmsRecord record;
  StoredFile handed_in;
  std::optional<StoredFile> replacement;  ///< what the staff have given in its place
  std::string content;                    ///< a digest of the files that it was picked from
  std::vector<std::string> team;          ///< the keys of all whom the download names for it, the submitter first
  int sequence = 0;                       ///< the order in which the run learnt of it, for where the LMS gives none
  std::optional<int> assumed_days;        ///< of lateness, if it has a mark and no time
  std::optional<std::string> version_1_delivery;  ///< in place of `content`, which version 1 did not record

  const StoredFile& file() const { return replacement ? *replacement : handed_in; }
};

/// All that has come in under one key. It may be a group's, and one person may have several.
struct Account {
  Lms lms = Lms::folders;
  Person person;
  std::string title;                                           ///< see Identity
  std::vector<Person> readings;                                ///< see Identity
  std::map<std::string, std::vector<StoredAttempt>> attempts;  ///< by lab
  std::vector<std::string> file_names;
  std::map<std::string, Moment> lone_headers;  ///< see Submitter
  std::set<std::string> downloads;             ///< the digests of those that it was in
};

struct RosterEntry {
  std::string key;  ///< it stays with them from one roster to the next
  Person person;
  std::map<std::string, std::string> groups;  ///< by lab: the one that they were in when it was graded
};

/// A file that could be work, and is no student's.
struct StrayWork {
  std::string name, content, download;
};

/// All that the downloads and the rosters have said so far, and how the run is graded. It is run.json.
struct Manifest {
  std::set<std::string> labs;
  std::set<std::string> own_rubrics;                  ///< the labs whose rubric is not the installation's
  std::map<std::string, std::string> rubric_origins;  ///< by lab: the file that the run's copy was made from
  std::map<std::string, Account> accounts;            ///< by key
  std::vector<RosterEntry> roster, dropped;           ///< those on the last roster, and those only on earlier ones
  std::set<std::string> labs_with_roster;  ///< those whose groups are from a roster that came with their download
  std::vector<StrayWork> strays;
  std::string course_seed;    ///< from --course-seed: the inputs and the hidden cases' twins derive from it
  std::string course_secret;  ///< otherwise, the inputs alone derive from this
  std::string toolkit, card;
  std::map<std::string, std::set<std::string>> sampled_cases;  ///< by lab: the large cases that ran with no reference
  bool finished = false;                                       ///< every result is of the present sources and rubrics
  bool was_version_1 = false;                                  ///< it was migrated as it was read; this is not stored
};

std::string manifest_json(const Manifest& manifest);

/// Reads the run.json of any version. Throws SetupError if it is damaged or of a later one.
Manifest read_manifest(const fs::path& run);

}  // namespace gridmark
