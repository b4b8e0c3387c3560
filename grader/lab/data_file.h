// Files that hold an array's starting values.
#pragma once

#include "lab/array.h"
#include "support/files.h"

namespace gridmark {

/// Reads numbers that blanks, commas or semicolons separate. Throws SetupError.
Array read_numbers(const fs::path& file, ElementType type);

/// Reads elements as they lie in memory. Throws SetupError.
Array read_elements(const fs::path& file, ElementType type);

}  // namespace gridmark
