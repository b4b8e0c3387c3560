#pragma once

#include "cli/console.h"
#include "course/batch/grading.h"
#include "course/gradebook/gradebook.h"

namespace gridmark {

/// A title and its lines in order, or nothing if there are none.
std::string section(const char* title, std::vector<std::string> lines);

/// Tells of a batch as it goes, and sums it up.
class BatchProgress {
 public:
  BatchProgress(Console& console, const Backends& backends, std::size_t total);

  void operator()(const Graded& graded);
  ExitCode conclude(const Gradebook& gradebook, const fs::path& run);

 private:
  std::string time_left() const;

  Console& console_;
  std::size_t total_, done_ = 0, ran_ = 0;
  Clock::time_point start_ = Clock::now();
  std::map<Verdict, int> tally_;
  std::vector<std::string> moved_, unsettled_;
};

}  // namespace gridmark
