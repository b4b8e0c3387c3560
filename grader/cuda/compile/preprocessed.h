#pragma once

#include <string>

#include "support/files.h"

namespace gridmark {

/// The part of the preprocessor's output that comes from files in `folder`, where it ran. Each marker, as in
/// `# 12 "name/tile.cuh"`, gets the folder's name in front of its path, which is how that path ends in PTX too.
std::string own_lines(const fs::path& preprocessed, const fs::path& folder);

}  // namespace gridmark
