#include "course/batch/feedback.h"

#include <fmt/format.h>

#include "report/phrases.h"
#include "report/terminal.h"
#include "score/student_view.h"
#include "support/text.h"

namespace gridmark {

std::string lab_feedback(const Standing& standing, const Lab& lab, const Rubric& rubric, const RunFolder& run) {
  std::string text = "== " + lab.title + "\n\n";
  const StudentLab of{standing.submitter, lab.id};
  if (!standing.raw) {
    text += "No " + lab.file_name() + " was found.\n";
  } else if (const std::optional<Evidence> evidence = run.evidence(of); evidence && standing.raw->score) {
    text += terminal_report(score_for_student(lab, rubric, *evidence), lab.file_name(),
                            run.source(of).value_or(Source()).text, {.all_findings = true});
  } else {
    text += "gridmark could not judge this file, which says nothing against it. The staff will look at it.\n";
  }
  for (const std::string& note : standing.notes) text += printable(note) + "\n";
  if (standing.score)
    text += fmt::format("grade: {} of {}\n", points_text(*standing.score), points_text(standing.max_score));
  return text + "\n";
}

}  // namespace gridmark
