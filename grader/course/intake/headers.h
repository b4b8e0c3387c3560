// Headers that were handed in, but do not lie where the source looks for them.
#pragma once

#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

/// Reads `file` as `read_source` does. A header that it lacks is first linked into place from the one of `others` that
/// has its name in any letter case, as when it came beside a notebook. Both are relative to `folder`, a scratch one.
Source read_with_headers(const fs::path& folder, const fs::path& file, const std::vector<fs::path>& others,
                         const std::string& name);

/// The one of these files' names that the source quotes and does not have. Empty if there is none.
std::string header_left_out(const Source& source, const std::set<std::string>& file_names);

}  // namespace gridmark
