#include "cli/choices.h"

#include "support/errors.h"

namespace gridmark {

std::string chosen_lab(const LabOptions& options) {
  return !options.lab.empty() || options.rubric.empty() ? options.lab : lab_of_rubric(options.rubric);
}

std::vector<std::string> chosen_labs(const Installation& installation, const LabOptions& options) {
  const std::string lab = chosen_lab(options);
  return lab.empty() ? installation.lab_ids() : std::vector{lab};
}

fs::path chosen_rubric(const Installation& installation, const LabOptions& options, const std::string& lab) {
  return options.rubric.empty() ? installation.rubric_file(lab) : fs::path(options.rubric);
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

}  // namespace gridmark
