#include "course/batch/feedback.h"

#include <fmt/format.h>

#include "report/phrases.h"
#include "report/terminal.h"
#include "score/student_view.h"
#include "support/text.h"

namespace gridmark {

std::string lab_feedback(const LabGrade& grade, const Lab& lab, const Rubric& rubric, const RunFolder& run) {
  std::string text = "== " + lab.title + "\n\n";
  const SubmissionKey of{grade.submitter, lab.id};
  if (!grade.raw) {
    text += "No " + lab.file_name() + " was found.\n";
  } else if (const std::optional<Evidence> evidence = run.evidence(of); evidence && grade.raw->score) {
    text += terminal_report(score_for_student(lab, rubric, *evidence), lab.file_name(),
                            run.source(of).value_or(Source()).text, {.all_findings = true});
  } else {
    text += "gridmark could not judge this file, which says nothing against it. The staff will look at it.\n";
  }
  for (const std::string& note : grade.notes) text += printable(note) + "\n";
  if (grade.score) text += fmt::format("grade: {} of {}\n", points_text(*grade.score), points_text(grade.max_score));
  return text + "\n";
}

}  // namespace gridmark
