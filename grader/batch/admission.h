#pragma once

#include "batch/run_folder.h"
#include "intake/intake.h"

namespace gridmark {

struct Admitted {
  Download download;
  std::set<std::string> labs;  ///< those that someone in it handed in
};

/// Merges a download into the run and its manifest, which the caller saves. A lab that a student did not hand in this
/// time, or handed in later before, stays as it was. A plain folder is how the staff settle a file, so it leaves what
/// an LMS has said of who handed it in, with whom, and when, and its file stands until the student sends other files.
Admitted admit_download(const fs::path& path, const std::vector<Lab>& labs, const std::vector<std::string>& all_labs,
                        RunFolder& run);

}  // namespace gridmark
