#pragma once

#include "batch/run_folder.h"
#include "examine/examiner.h"

namespace gridmark {

struct Graded {
  const StudentLab& of;
  const Result& result;
  std::optional<RawGrade> before;  ///< what the run held for it, if anything
  bool ran = false;                ///< false if the stored evidence was enough
};

/// Called after each result is stored, by one thread at a time.
using OnGraded = std::function<void(const Graded& graded)>;

/// Every handin that the run holds for these labs, in a fixed order.
std::vector<StudentLab> handins_of(const RunFolder& run, const std::set<std::string>& labs);

/// Grades from the run's own sources and rubrics, on `jobs` cores. Stored evidence is reused wherever it still holds.
void grade_handins(const std::vector<StudentLab>& handins, const RunFolder& run, Station& station, int jobs,
                   const OnGraded& on_graded);

}  // namespace gridmark
