// Grades a class. The download, the roster and the rubrics are first copied into a run folder (import.h). Then each
// submission that counts is judged and scored from those copies, here or in Slurm jobs (slurm.h). Last, the final
// grades are worked out (build_gradebook.h) and written (update_gradebook.h). Every step can safely be repeated.
#pragma once

#include "course/batch/import.h"
#include "course/batch/slurm.h"
#include "course/gradebook/gradebook.h"
#include "judge/submission/backends.h"

namespace gridmark {

struct GradeRequest {
  std::string download, run_folder;
  std::vector<std::string> labs;            ///< the labs to look for in the download
  std::string rubric, roster, course_seed;  ///< each may be empty
};

struct GradingOptions : BackendOptions {
  bool seeks_hints = false;
};

struct GradedSubmission {
  const SubmissionKey& key;
  const Result& result;
  std::optional<RawGrade> before;  ///< the result that the run folder held until now
  bool ran = false;                ///< false if the stored evidence was enough
};

/// Receives the progress of grading, from one thread at a time.
class GradingObserver {
 public:
  virtual ~GradingObserver() = default;
  virtual void note(const std::string& text) = 0;
  virtual void imported(const ImportedDownload& download) = 0;
  virtual void started(const Backends& backends, std::size_t submissions) = 0;
  virtual void graded(const GradedSubmission& submission) = 0;
  /// Under a course.yaml, a final score can change though no result does.
  virtual void final_scores_changed(const std::vector<std::string>& lines) = 0;
};

/// Imports the download and grades the whole run folder on this machine. Throws SetupError, as the others do.
Gradebook grade_class(const Installation& installation, const GradeRequest& request, const GradingOptions& options,
                      GradingObserver& observer);
/// Imports the download and queues Slurm jobs that grade it. This machine needs neither nvcc nor a GPU.
SlurmJobs grade_class_on_slurm(const Installation& installation, const GradeRequest& request,
                               const SlurmOptions& options, GradingObserver& observer);

/// Grades the whole of an existing run folder, and writes its gradebook. It takes in the installation's course.yaml.
Gradebook resume_grading(const Installation& installation, const fs::path& run_folder, const GradingOptions& options,
                         GradingObserver& observer);
/// Grades every `parts`-th submission, from number `part` on. The other parts may be graded at the same time.
void grade_part(const Installation& installation, const fs::path& run_folder, int part, int parts,
                const GradingOptions& options, GradingObserver& observer);

}  // namespace gridmark
