#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "course/handout/lab_index.h"
#include "course/term/course.h"

namespace gridmark {

ExitCode run_labs(const Context& context) {
  const Installation& installation = context.installation;
  // A handout's kit has the students' course.yaml among its own data.
  const Course course = installation.course.empty() ? read_course(installation.data()) : course_of(installation);
  std::string text;
  std::size_t width = 0;
  std::vector<std::string> ids = installation.lab_ids();
  const std::string introductions = introduction_in(installation.course) + introduction_in(installation.data());
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) { return place_in_introduction(introductions, id); });
  for (const std::string& id : ids) width = std::max(width, id.size() + 1);
  for (const std::string& id : course.in_order(ids)) {
    const Lab lab = installation.lab(id);
    text += fmt::format("{:{}} {}\n", id, width, lab.title);
    for (const Function& function : lab.functions) text += fmt::format("{:{}} {}\n", "", width, function.signature());
    if (course.file.empty()) continue;
    const CourseLab entry = course.lab(id);
    if (!installation.course.empty() && course.lists(id))
      course.late_policy(id, load_rubric(installation.rubric_file(id), lab));
    text += fmt::format(
        "{:{}} {}\n", "", width,
        !course.lists(id) ? "not in course.yaml"
                          : fmt::format("{}the {} attempt counts",
                                        entry.late.due ? "due " + due_text(entry) + "; " : "", name_of(entry.attempt)));
  }
  context.console.print(text);
  return ExitCode::done;
}

}  // namespace gridmark
