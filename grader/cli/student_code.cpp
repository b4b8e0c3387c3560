#include "cli/student_code.h"

#include "cli/choices.h"
#include "cli/submission.h"
#include "report/result_json.h"
#include "support/errors.h"

namespace gridmark {

Source read_student_source(const Installation& installation, const fs::path& file, const Lab& lab) {
  const FileMatch pick = read_submission(file, lab, installation);
  if (!pick.source) throw SetupError(file.string() + ": " + source_too_large().message);
  return *pick.source;
}

SavedResult read_saved_result(const Installation& installation, const LabOptions& options, const fs::path& result) {
  const Lab lab = installation.lab(options.lab.empty() ? read_result(result, ResultOrigin::foreign).lab : options.lab);
  return read_foreign_result(result, lab, load_rubric(chosen_rubric(installation, options, lab.id), lab));
}

}  // namespace gridmark
