#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "course/batch/course_secret.h"
#include "course/handout/gradescope_autograder.h"
#include "course/handout/kit.h"
#include "course/handout/student_rubric.h"
#include "lab/course_seed.h"
#include "score/score.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_gradescope(const Context& context, const GradescopeOptions& options) {
  const Installation& installation = context.installation;
  if (chosen_lab(options).empty()) throw SetupError("say which lab, with `--lab ID`");
  const Lab lab = installation.lab(chosen_lab(options));
  require_staff_rubric(installation, installation.rubric_file(lab.id, options.rubric), lab.id);
  Rubric rubric = load_rubric(installation.rubric_file(lab.id, options.rubric), lab);
  require_safe_outputs({options.out}, {rubric.file});
  const auto note = [&](const std::string& text) { context.console.note(text); };
  rubric.seed = private_seed(course_secret(installation, note), lab, rubric);
  context.console.deliver(options.out, autograder_zip(installation, lab, rubric), fs::perms::owner_all);
  note(fmt::format("wrote {}; set the assignment's autograder points to {:g}", options.out, maximum_score(rubric, {})));
  if (const auto obstacle = hosted_obstacle(read_file(installation.program))) {
    note("note: this gridmark does not run on Gradescope's default image, because " + *obstacle +
         ". There setup.sh will take minutes to build its own. The gridmark of a package from "
         "scripts/package runs as it is");
  }
  return ExitCode::done;
}

}  // namespace gridmark
