#include "cli/choices.h"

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

StationOptions trusting_station(Console& console, std::optional<Backend> backend, int jobs) {
  const std::optional<std::string> obstacle = sandbox_obstacle();
  if (obstacle) console.note("note: running without a sandbox, because " + *obstacle);
  return {backend, jobs, !obstacle};
}

}  // namespace gridmark
