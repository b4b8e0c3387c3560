#pragma once

#include "batch/manifest.h"

namespace gridmark {

/// One person, and the submitters whose work counts for them: themselves first, then their group.
struct Enrolment {
  std::string student;
  Person person;
  std::vector<std::string> submitters;
  std::string remark;
};

/// Joins the downloads with the roster. Everyone in either is there once, ordered by `student`.
std::vector<Enrolment> enrol(const Manifest& manifest);

}  // namespace gridmark
