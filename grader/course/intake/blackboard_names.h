// Blackboard names a file `<title>_<username>_attempt_<time>_<file>`, beside a receipt
// `<title>_<username>_attempt_<time>.txt`. The title and the username can both hold underscores, and the student
// chooses the file's name.
#pragma once

#include "course/intake/layout.h"

namespace gridmark {

bool is_blackboard_receipt(const std::string& name);

/// `receipts` has their text, by name.
Placements place_blackboard(const FolderListing& listing, const std::map<std::string, std::string>& receipts,
                            const std::vector<Person>& roster);

}  // namespace gridmark
