#pragma once

#include "course/gradebook/gradebook.h"

namespace gridmark {

/// A run's index.html: for each lab the scores, the common bugs and the cases, then every student in a table that
/// sorts.
std::string class_page(const Gradebook& gradebook);

}  // namespace gridmark
