#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "course/batch/course_secret.h"
#include "course/handout/gradescope_autograder.h"
#include "course/handout/kit.h"
#include "course/handout/student_rubric.h"
#include "course/term/course.h"
#include "lab/course_seed.h"
#include "score/score.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// The autograder sees one attempt at one lab, so the staff are told which of the term's rules it leaves to `grade`.
void note_term_rules(const Course& course, const CourseLab& lab, Console& console) {
  if (lab.late.due) {
    console.note(
        fmt::format("note: set the assignment's due date to {}. The autograder applies no late penalty{}; `gridmark "
                    "grade` does, on Gradescope's export",
                    due_text(lab), course.slip_days > 0 ? " or slip days" : ""));
  }
  if (lab.attempt == AttemptRule::best) {
    console.note(
        "note: the best attempt counts, but Gradescope exports only the active one; tell students to activate their "
        "best");
  }
}

}  // namespace

ExitCode run_gradescope(const Context& context, const GradescopeOptions& options) {
  const Installation& installation = context.installation;
  if (chosen_lab(options).empty()) throw SetupError("say which lab, with `--lab ID`");
  const Lab lab = installation.lab(chosen_lab(options));
  require_staff_rubric(installation, installation.rubric_file(lab.id, options.rubric), lab.id);
  Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  const Course course = course_of(installation);
  course.late_policy(lab.id, rubric);
  require_safe_outputs({options.out}, {rubric.file});
  const auto note = [&](const std::string& text) { context.console.note(text); };
  rubric.seed = private_seed(course_secret(installation, note), lab, rubric);
  context.console.deliver(options.out, autograder_zip(installation, lab, rubric), fs::perms::owner_all);
  note(fmt::format("wrote {}; set the assignment's autograder points to {:g}", options.out, maximum_score(rubric, {})));
  note_term_rules(course, course.lab(lab.id), context.console);
  if (const auto obstacle = hosted_obstacle(read_file(installation.program))) {
    note("note: this gridmark does not run on Gradescope's default image, because " + *obstacle +
         ". There setup.sh will take minutes to build its own. The gridmark of a package from "
         "scripts/package runs as it is");
  }
  return ExitCode::done;
}

}  // namespace gridmark
