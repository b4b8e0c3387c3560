#include "cli/output_guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/batch/course_secret.h"
#include "course/intake/file_tree.h"
#include "course/run_folder/run_folder.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Whether `gridmark gradescope` made this archive, in which case it may be overwritten.
bool is_autograder(const fs::path& archive) {
  bool found = false;
  try {
    visit_tree(archive, [&](const TreeEntry& entry) { found = found || entry.path == "run_autograder"; });
  } catch (const Unreadable&) {
    return false;
  }
  return found;
}

/// Describes what writing to `file` would destroy. Empty if the file may be overwritten.
std::string what_is_at(const fs::path& file, const std::vector<std::string>& inputs) {
  if (is_record_of_a_run(file)) return "one of a run's own records";
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return "";
  const auto is_it = [&](const std::string& input) { return fs::equivalent(file, input, absent); };
  if (std::ranges::any_of(inputs, is_it)) return "a file that this command reads";
  if (fs::is_empty(file, absent)) return "";
  const fs::path target = fs::weakly_canonical(file, absent);
  const std::string extension = lower_case(target.extension());
  if (is_course_secret(target) || is_course_secret(fs::absolute(file))) return "the course's secret";
  const bool is_other_code = extension == ".cxx" || extension == ".py" || extension == ".sh";
  if (is_source_name(file) || is_source_name(target) || is_notebook_name(target) || is_other_code)
    return "a source file";
  if (extension == ".yaml" || extension == ".yml") return "a rubric or a lab";
  return is_archive_name(target) && !is_autograder(target) ? "an archive" : "";
}

}  // namespace

void require_safe_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  std::set<fs::path> taken;
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-") continue;
    if (const std::string lost = what_is_at(output, inputs); !lost.empty())
      throw SetupError(fmt::format("writing {} would overwrite {}; give the output another name", output, lost));
    if (!output.starts_with("/dev/") && !taken.insert(fs::absolute(output).lexically_normal()).second)
      throw SetupError("two outputs would go to " + output + "; give each its own name");
  }
}

}  // namespace gridmark
