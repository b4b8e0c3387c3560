// Reads a download into each student's attempts at each lab. A first pass lists the entries (file_tree.h), from whose
// names layout.h tells the LMS and whose file each entry is. A second pass unpacks each attempt into a scratch folder,
// where attempt_files.h finds each lab's submission.
#pragma once

#include <functional>
#include <map>

#include "course/intake/attempt_files.h"
#include "course/intake/layout.h"

namespace gridmark {

/// One attempt at one lab.
struct LabAttempt {
  FileMatch match;
  LmsRecord record;
  std::vector<Identity> members;  ///< the people whom it counts for, the submitter first
  std::string content;            ///< a digest of all source files in the attempt
};

/// A student, or a group that handed in as one.
struct Submitter {
  std::vector<Identity> members;
  std::map<std::string, std::vector<LabAttempt>> attempts;  ///< by lab; absent if no file could be that lab's
  std::vector<std::string> file_names;                      ///< the first few names, for messages
  std::map<std::string, Moment> lone_headers;  ///< D2L and Blackboard: when each header last came without a .cu file
};

/// An entry of the download that belongs to no student.
struct Stray {
  std::string name;
  std::string content;  ///< its `file_digest`, if it could be someone's work
};

struct Download {
  Lms lms = Lms::folders;
  std::string digest;  ///< of the students, their files' contents, and the time when it was packed
  std::vector<Stray> strays;
  std::set<std::string> placed_files;  ///< the `file_digest` of each file that belongs to a student
};

struct IntakeOptions {
  std::vector<LabWithStub> labs;
  std::vector<std::string> all_labs;  ///< the ids of all labs, looked for or not
  std::vector<Person> roster;
};

/// Calls `receive` for each submitter in turn, so that only one submitter's files are in memory. Throws SetupError.
Download read_download(const fs::path& path, const IntakeOptions& options,
                       const std::function<void(const Download&, const Submitter&)>& receive);

/// Finds a lab's submission in one student's folder, archive or notebook.
FileMatch find_submission(const fs::path& path, const LabWithStub& lab, const std::vector<std::string>& all_labs);

}  // namespace gridmark
