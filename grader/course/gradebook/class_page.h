#pragma once

#include "course/gradebook/gradebook.h"

namespace gridmark {

/// The index.html of a run folder. It opens with a summary and with what needs a person. Then come each lab's scores,
/// common bugs and pass rates, the leaderboards and slip days, and a table of all students.
std::string class_page(const Gradebook& gradebook);

}  // namespace gridmark
