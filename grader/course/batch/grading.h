#pragma once

#include "course/run_folder/run_folder.h"
#include "judge/submission/judge.h"

namespace gridmark {

struct Graded {
  const SubmissionKey& of;
  const Result& result;
  std::optional<RawGrade> before;  ///< what the run held for it, if anything
  bool ran = false;                ///< false if the stored evidence was enough
};

/// Called after each result is stored, by one thread at a time.
using OnGraded = std::function<void(const Graded& graded)>;

/// The work that counts for someone in these labs, each once, in a fixed order.
std::vector<SubmissionKey> submissions_to_grade(const RunFolder& run, const std::set<std::string>& labs);

/// For each lab that has no reference, the large cases that this machine runs.
std::map<std::string, std::set<std::string>> sampled_cases(const RunFolder& run, Backends& backends);

/// Grades from the run's own sources and rubrics, on `jobs` cores. Stored evidence is reused wherever it still holds.
void grade_submissions(const std::vector<SubmissionKey>& submissions, const RunFolder& run, Backends& backends,
                       int jobs, const OnGraded& on_graded);

}  // namespace gridmark
