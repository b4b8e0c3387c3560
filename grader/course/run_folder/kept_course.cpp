#include "course/run_folder/kept_course.h"

namespace gridmark {

Installation with_kept_course(Installation installation, const fs::path& run) {
  installation.course = fs::absolute(run) / "course";
  return installation;
}

void keep_course(const Installation& installation, const std::string& lab, const RunFolder& run) {
  const Installation kept = with_kept_course(installation, run.path());
  if (installation.course.empty() || installation.course == kept.course) return;
  std::map<fs::path, fs::path> files = installation.files_of(lab);
  std::erase_if(files, [&](const auto& file) { return file.second != installation.course / file.first; });
  for (const auto& [place, file] : files) run.put("course" / place, read_file(file));
  for (const auto& [place, file] : kept.files_of(lab)) {
    if (!files.contains(place)) fs::remove(kept.course / place);
  }
}

void use_kept_course(const fs::path& run, Installation& installation) {
  if (installation.course.empty() && fs::is_directory(run / "course"))
    installation = with_kept_course(installation, run);
}

}  // namespace gridmark
