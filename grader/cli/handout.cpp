#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/common_options.h"
#include "course/handout/handout.h"
#include "course/handout/student_rubric.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::vector<std::string> labs_to_make(const Installation& installation, const Course& course,
                                      const HandoutOptions& options) {
  for (const std::string& lab : options.labs) {
    if (std::ranges::count(options.labs, lab) > 1) throw SetupError("--lab names " + lab + " twice");
  }
  if (options.labs.size() > 1 && !options.rubric.empty())
    throw SetupError("--rubric is for one lab; add the labs one at a time, or put their rubrics in a --course folder");
  if (!options.labs.empty()) return options.labs;
  return course.labs.empty() || !options.rubric.empty() ? chosen_labs(installation, {"", options.rubric})
                                                        : course.lab_ids();
}

std::string contents_text(const std::vector<AssignedLab>& made, const EarlierHandout& earlier) {
  std::vector<std::string> kept = earlier.labs(), solved;
  for (const AssignedLab& assigned : made) {
    std::erase(kept, assigned.lab.id);
    if (assigned.with_solutions) solved.push_back(assigned.lab.id);
  }
  std::ranges::copy_if(kept, std::back_inserter(solved),
                       [&](const std::string& lab) { return earlier.has_solutions(lab); });
  return fmt::format("{}{}, {}", counted(made.size() + kept.size(), "lab"),
                     kept.empty() ? "" : fmt::format(" ({} as before)", fmt::join(kept, ", ")),
                     solved.empty()
                         ? "with no solutions and no hidden cases"
                         : fmt::format("WITH the solutions and the hidden cases of {}", fmt::join(solved, ", ")));
}

}  // namespace

ExitCode run_handout(const Context& context, const HandoutOptions& options) {
  const Installation& installation = context.installation;
  if (options.out.empty()) throw SetupError("--out needs the name of a folder");
  const Course course = course_of(installation);
  const EarlierHandout earlier = options.only ? EarlierHandout() : EarlierHandout(options.out);
  // A course's handout is made again as its weeks are added, which must not take back solutions that are released.
  const bool is_whole_course = !course.labs.empty() && options.labs.empty() && options.rubric.empty();
  std::vector<AssignedLab> labs;
  for (const std::string& id : labs_to_make(installation, course, options)) {
    const Lab lab = installation.lab(id);
    const fs::path rubric = installation.rubric_file(id, options.rubric);
    const bool with_solutions = options.solutions || (is_whole_course && earlier.has_solutions(id));
    if (with_solutions) require_staff_rubric(installation, rubric, id);
    labs.push_back({lab, load_rubric(rubric, lab), with_solutions});
    course.late_policy(id, labs.back().rubric);
  }
  if (labs.empty()) throw SetupError("there are no labs in " + installation.labs_folder().string());
  const Package package = handout(installation, course.labs.empty() ? earlier.course() : course, labs, earlier);
  const std::vector<fs::path> edited = write_package(package, options.out);
  context.console.note(fmt::format("wrote {}: {}", options.out, contents_text(labs, earlier)));
  for (const fs::path& file : edited)
    context.console.note(fmt::format("note: {} was edited, and stays as it is", (options.out / file).string()));
  if (const auto obstacle = hosted_obstacle(read_file(installation.program))) {
    context.console.note(
        "note: this gridmark does not run on Colab, because " + *obstacle +
        ". Each session there will take minutes to build its own. Make the handout with the gridmark of a "
        "package from scripts/package instead");
  }
  return ExitCode::done;
}

}  // namespace gridmark
