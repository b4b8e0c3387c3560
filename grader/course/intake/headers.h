// Finds headers that were handed in, but that are not where the source's #include lines look for them.
#pragma once

#include <vector>

#include "cuda/compile/source.h"

namespace gridmark {

/// Reads `file` as `read_source` does. A missing header is first linked into place if exactly one of `others` has its
/// name, in any letter case. `file` and `others` are relative to the scratch folder `folder`.
Source read_with_headers(const fs::path& folder, const fs::path& file, const std::vector<fs::path>& others,
                         const std::string& name);

/// The first of `file_names` that the source includes but does not have. Empty if there is none.
std::string header_left_out(const Source& source, const std::set<std::string>& file_names);

}  // namespace gridmark
