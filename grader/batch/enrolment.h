#pragma once

#include "batch/manifest.h"

namespace gridmark {

/// By lab.
using Submitters = std::map<std::string, std::vector<std::string>>;

/// One person, and the submitters whose work counts for them: themselves first, then their group.
struct Enrolment {
  std::string student;
  Person person;
  Submitters submitters;
  bool off_roster = false;
};

/// Joins the downloads with the roster. Everyone in either is there once, ordered by `student`.
std::vector<Enrolment> enrol(const Manifest& manifest);

}  // namespace gridmark
