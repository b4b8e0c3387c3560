#include "cli/common_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "course/intake/intake.h"
#include "evidence/finding_log.h"
#include "report/result_json.h"
#include "support/errors.h"

namespace gridmark {

std::string chosen_lab(const LabOptions& options) {
  return !options.lab.empty() || options.rubric.empty() ? options.lab : lab_of_rubric(options.rubric);
}

std::vector<std::string> chosen_labs(const Installation& installation, const LabOptions& options) {
  const std::string lab = chosen_lab(options);
  return lab.empty() ? installation.lab_ids() : std::vector{lab};
}

BackendOptions trusting_backends(Console& console, std::optional<Backend> backend, int jobs) {
  const std::optional<std::string> obstacle = sandbox_obstacle();
  if (obstacle) console.note("note: running without a sandbox for files, because " + *obstacle);
  return {backend, jobs, !obstacle,
          [&console](const std::string& why) { console.note("note: running without the GPU, because " + why); }};
}

BackendOptions confining_backends(const MachineOptions& machine, bool no_sandbox) {
  if (const auto obstacle = sandbox_obstacle(); obstacle && !no_sandbox) {
    throw SetupError("students' code cannot be confined here, because " + *obstacle +
                     "; add --no-sandbox to run it with your own rights all the same");
  }
  return {machine.backend, machine.jobs, !no_sandbox};
}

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
    FileMatch match = find_submission(path, lab_with_stub(lab, installation), installation.lab_ids());
    if (match.empty()) throw SetupError(fmt::format("{} holds no {}", path.string(), lab.file_name()));
    if (!match.problem.empty()) throw SetupError(match.problem);
    // An editor can then open the file that a finding names.
    if (fs::is_directory(path) && fs::is_regular_file(path / match.origin))
      match.origin = (path / match.origin).lexically_normal();
    return match;
  }
  try {
    return {read_source(path, lab.file_name()), path};
  } catch (const Stopped&) {
    return {.origin = path, .too_large = true};
  } catch (const std::system_error& unreadable) {
    throw SetupError(unreadable.what());
  }
}

Evidence judge_submission(Console& console, const Judge& judge, const FileMatch& match, int jobs) {
  if (!match.source) return judge.refuse(source_too_large());
  const Progress progress = [&](std::string_view activity, std::size_t done, std::size_t total) {
    console.status(total == 0 ? std::string(activity) : fmt::format("{}: {} of {}", activity, done, total));
  };
  return judge.gather_evidence(*match.source,
                               {.threads = jobs, .progress = progress, .build_doubt = match.build_doubt});
}

ExitCode exit_code_of(Verdict verdict) {
  if (verdict == Verdict::unjudged) return ExitCode::unjudged;
  return verdict == Verdict::pass ? ExitCode::done : ExitCode::failed;
}

Source read_student_source(const Installation& installation, const fs::path& file, const Lab& lab) {
  const FileMatch match = read_submission(file, lab, installation);
  if (!match.source) throw SetupError(file.string() + ": " + source_too_large().message);
  return *match.source;
}

SavedResult read_saved_result(const Installation& installation, const LabOptions& options, const fs::path& result) {
  const Lab lab = installation.lab(options.lab.empty() ? read_result(result, ResultOrigin::foreign).lab : options.lab);
  return read_foreign_result(result, lab, load_rubric(installation.rubric_file(lab.id, options.rubric), lab));
}

}  // namespace gridmark
