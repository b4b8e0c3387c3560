// The part of the class page that is about one lab.
#pragma once

#include "course/gradebook/gradebook.h"
#include "report/template.h"

namespace gridmark {

/// The address of a grade's result page, from the top of the run folder. Empty if nothing was handed in.
std::string result_link(const LabGrade& grade, const std::string& lab);

/// The key and the name under which a table lists a student.
View name_view(const GradebookRow& row);

/// For templates/class_lab.html and grades.html: the lab's scores, common bugs, pass rates and grades.
View lab_view(const Gradebook& gradebook, const std::string& lab);

}  // namespace gridmark
