#pragma once

#include "support/files.h"

namespace gridmark {

/// Of a lab's oracle.cpp and the headers that it may include: its own, and those that labs share. It does not depend
/// on where the folders are. Throws SetupError if there is no oracle.
std::string digest_of_oracle(const fs::path& lab_folder, const fs::path& interface_folder);

}  // namespace gridmark
