#pragma once

#include "course/intake/intake.h"
#include "course/roster/roster.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

struct ImportedDownload {
  Download download;
  std::set<std::string> labs;            ///< the labs with work in it; a stub is work only if one lab was looked for
  std::vector<std::string> changes;      ///< a line for each student for whom another attempt counts now
  std::vector<std::string> passed_over;  ///< a line for each student whose new attempt loses to a later one
};

/// Adds a download's attempts, and the roster if there is one, to the run folder. The caller saves the manifest. A file
/// in a plain student folder is the staff's replacement for an LMS's attempt, whose times still apply.
ImportedDownload import_download(const fs::path& path, const std::vector<LabWithStub>& labs,
                                 const std::vector<std::string>& all_labs, std::optional<Roster> roster,
                                 RunFolder& run);

}  // namespace gridmark
