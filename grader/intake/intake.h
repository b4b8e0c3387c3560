// From a download, as an LMS or a person made it, to each student's file for each lab.
#pragma once

#include <map>

#include "intake/bundle.h"
#include "intake/layout.h"

namespace gridmark {

struct Handin {
  Pick pick;
  std::optional<Moment> time;
  bool marked_late = false;
  std::string delivery;  ///< a digest of all the attempts that it was picked from
};

/// A student, or a group that handed in as one.
struct Submitter {
  std::string student;
  std::vector<Person> members;
  std::map<std::string, Handin> handins;  ///< by lab; none where nothing could be that lab's file
  std::vector<std::string> file_names;    ///< the first few
  Lms lms = Lms::folders;
};

struct Download {
  Lms lms = Lms::folders;
  std::vector<std::string> strays;  ///< entries that are no student's
};

/// Gives `receive` each submitter in turn, so that no more than one's files are in memory. Of several attempts, a lab
/// gets the latest that has a file for it. `all_labs` names every lab there is. Throws SetupError.
Download read_download(const fs::path& path, const std::vector<Lab>& labs, const std::vector<std::string>& all_labs,
                       const std::function<void(const Submitter&)>& receive);

/// One student's folder, archive or notebook.
Pick read_handin(const fs::path& path, const Lab& lab, const std::vector<std::string>& all_labs);

}  // namespace gridmark
