// From a download, as an LMS or a person made it, to each student's attempts at each lab.
#pragma once

#include <map>

#include "course/intake/attempt_files.h"
#include "course/intake/layout.h"

namespace gridmark {

/// One attempt at one lab.
struct LabAttempt {
  FileMatch match;
  LmsRecord record;
  std::vector<Identity> members;  ///< whom it counts for, the submitter first
  std::string content;            ///< a digest of the files that it was picked from
};

/// A student, or a group that handed in as one.
struct Submitter {
  std::vector<Identity> members;
  std::map<std::string, std::vector<LabAttempt>> attempts;  ///< by lab; none where nothing could be that lab's file
  std::vector<std::string> file_names;                      ///< the first few
  std::map<std::string, Moment> lone_headers;  ///< D2L and Blackboard: when each was last sent with no .cu file
};

/// An entry that is no student's.
struct Stray {
  std::string name;
  std::string content;  ///< its `file_digest`, if it could be someone's work
};

struct Download {
  Lms lms = Lms::folders;
  std::string digest;  ///< of whose files it has, of their content, and of when it was packed
  std::vector<Stray> strays;
  std::set<std::string> placed_files;  ///< the `file_digest` of each of the students' own
};

struct IntakeOptions {
  std::vector<LabWithStub> labs;
  std::vector<std::string> all_labs;  ///< every lab there is
  std::vector<Person> roster;
};

/// Gives `receive` each submitter in turn, so that no more than one's files are in memory. Throws SetupError.
Download read_download(const fs::path& path, const IntakeOptions& options,
                       const std::function<void(const Download&, const Submitter&)>& receive);

/// One student's folder, archive or notebook.
FileMatch find_submission(const fs::path& path, const LabWithStub& lab, const std::vector<std::string>& all_labs);

}  // namespace gridmark
