#include <fmt/format.h>

#include "cli/common_options.h"
#include "course/handout/handout.h"
#include "course/handout/student_rubric.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_handout(const Context& context, const HandoutOptions& options) {
  const Installation& installation = context.installation;
  if (options.out.empty()) throw SetupError("--out needs the name of a folder");
  std::vector<AssignedLab> labs;
  for (const std::string& id : chosen_labs(installation, options)) {
    const Lab lab = installation.lab(id);
    if (options.solutions) require_staff_rubric(installation, installation.rubric_file(id, options.rubric), id);
    labs.push_back({lab, load_rubric(installation.rubric_file(id, options.rubric), lab)});
  }
  if (labs.empty()) throw SetupError("there are no labs in " + installation.labs_folder().string());
  write_package(handout(installation, labs, options.solutions), options.out);
  context.console.note(fmt::format(
      "wrote {}: {}, {}", options.out, counted(labs.size(), "lab"),
      options.solutions ? "WITH the solutions and the hidden cases" : "with no solutions and no hidden cases"));
  if (const auto obstacle = hosted_obstacle(read_file(installation.program))) {
    context.console.note(
        "note: this gridmark does not run on Colab, because " + *obstacle +
        ". Each session there will take minutes to build its own. Make the handout with the gridmark of a "
        "package from scripts/package instead");
  }
  return ExitCode::done;
}

}  // namespace gridmark
