#include "cli/submission.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/choices.h"
#include "course/intake/intake.h"
#include "evidence/finding_log.h"
#include "report/result_json.h"
#include "support/errors.h"

namespace gridmark {

std::string lab_of_submission(const Installation& installation, const LabOptions& options, const fs::path& file) {
  if (!options.lab.empty()) return options.lab;
  if (std::optional<std::string> named = installation.lab_of_file(file)) return *named;
  if (!options.rubric.empty()) return chosen_lab(options);
  throw SetupError(fmt::format("{} is not named after a lab; add `--lab ID`, with one of {}", file.string(),
                               fmt::join(installation.lab_ids(), ", ")));
}

FileMatch read_submission(const fs::path& path, const Lab& lab, const Installation& installation) {
  if (!fs::exists(path)) throw SetupError(path.string() + " does not exist");
  if (fs::is_directory(path) || is_archive_name(path) || is_notebook_name(path)) {
    FileMatch pick = find_submission(path, lab_with_stub(lab, installation), installation.lab_ids());
    if (pick.empty()) throw SetupError(fmt::format("{} holds no {}", path.string(), lab.file_name()));
    if (!pick.problem.empty()) throw SetupError(pick.problem);
    return pick;
  }
  try {
    return {read_source(path, lab.file_name()), path};
  } catch (const Stopped&) {
    return {.origin = path, .too_large = true};
  } catch (const std::system_error& unreadable) {
    throw SetupError(unreadable.what());
  }
}

Evidence judge_submission(Console& console, const Judge& judge, const FileMatch& pick, int jobs) {
  if (!pick.source) return judge.refuse(source_too_large());
  const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    console.status(total == 0 ? std::string(stage) : fmt::format("{}: {} of {}", stage, done, total));
  };
  return judge.gather_evidence(*pick.source, {.threads = jobs, .progress = progress, .build_doubt = pick.build_doubt});
}

ExitCode exit_code_of(Verdict verdict) {
  if (verdict == Verdict::unjudged) return ExitCode::unjudged;
  return verdict == Verdict::pass ? ExitCode::done : ExitCode::failed;
}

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
