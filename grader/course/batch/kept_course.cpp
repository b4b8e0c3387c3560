#include "course/batch/kept_course.h"

#include <fmt/format.h>

namespace gridmark {
namespace {

bool is_given_a_course(const Installation& installation, const RunFolder& run) {
  std::error_code absent;
  return !installation.course.empty() && !fs::equivalent(installation.course, run.path() / "course", absent);
}

}  // namespace

void adopt_course(const Installation& installation, RunFolder& run) {
  if (!is_given_a_course(installation, run)) return;
  if (Course course = course_of(installation); !course.file.empty()) run.course = std::move(course);
}

void keep_course_file(const Installation& installation, RunFolder& run) {
  if (!is_given_a_course(installation, run) || !fs::exists(installation.course / kCourseFile)) return;
  for (const std::string& lab : run.course.lab_ids()) {
    if (!run.manifest.labs.contains(lab)) keep_course(installation, lab, run);
  }
  run.put(fs::path("course") / kCourseFile, read_file(run.course.file));
  run.manifest.course_origin = installation.course;
}

std::vector<std::string> stale_copies(const Installation& installation, const RunFolder& run,
                                      const std::vector<fs::path>& files) {
  const fs::path origin =
      is_given_a_course(installation, run) ? installation.course : fs::path(run.manifest.course_origin);
  std::vector<std::string> lines;
  for (const fs::path& file : files) {
    std::error_code gone;
    const fs::path copy = run.path() / "course" / file;
    if (origin.empty() || !fs::is_regular_file(origin / file, gone)) continue;
    if (fs::exists(copy) && read_file(copy) == read_file(origin / file)) continue;
    lines.push_back(fmt::format("{} is not what this run was graded by; `gridmark {} --course` takes it in",
                                (origin / file).string(), file == kCourseFile ? "resume" : "grade"));
  }
  return lines;
}

}  // namespace gridmark
