#pragma once

#include "course/intake/intake.h"
#include "course/roster/roster.h"
#include "course/run_folder/run_folder.h"

namespace gridmark {

struct ImportedDownload {
  Download download;
  std::set<std::string> labs;  ///< those that someone in it handed in work for; a stub is work only for a lone lab
  std::vector<std::string> changes;      ///< whose counted attempt is another one now
  std::vector<std::string> passed_over;  ///< whose attempt in the download yields to a later one of the run's
};

/// Adds a download's attempts, and a roster if there is one, to the run and its manifest, which the caller saves. A
/// plain folder is how the staff settle a file: it stands in for the attempt that counts, with all that the LMS has
/// said of that.
ImportedDownload import_download(const fs::path& path, const std::vector<LabWithStub>& labs,
                                 const std::vector<std::string>& all_labs, std::optional<Roster> roster,
                                 RunFolder& run);

/// The names of the run's Moodle folders, among which a worksheet's groups would be.
std::set<std::string> moodle_titles(const Manifest& manifest);

}  // namespace gridmark
