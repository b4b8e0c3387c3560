#pragma once

#include "course/gradebook/gradebook.h"

namespace gridmark {

/// The index.html of a run folder. It shows each lab's scores, common bugs and pass rates, the leaderboards and slip
/// days, and then a sortable table of all students.
std::string class_page(const Gradebook& gradebook);

}  // namespace gridmark
