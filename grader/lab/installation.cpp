#include "lab/installation.h"

#include <algorithm>
#include <set>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

fs::path Installation::home_of(const std::string& lab) const {
  return !course.empty() && fs::exists(course / "labs" / lab / "lab.yaml") ? course : data();
}

fs::path Installation::rubric_file(const std::string& lab, const fs::path& chosen) const {
  if (!chosen.empty()) return chosen;
  const fs::path file = fs::path("rubrics") / (lab + ".yaml");
  return (!course.empty() && fs::exists(course / file) ? course : home_of(lab)) / file;
}

std::optional<fs::path> Installation::solution_file(const std::string& lab, Solution which) const {
  const fs::path file = which == Solution::stub
                            ? home_of(lab) / "student_template" / (lab + ".cu")
                            : home_of(lab) / "reference" / lab / (std::string(name_of(which)) + ".cu");
  return fs::exists(file) ? std::optional(file) : std::nullopt;
}

std::map<fs::path, fs::path> Installation::files_of(const std::string& lab) const {
  std::map<fs::path, fs::path> files{{fs::path("rubrics") / (lab + ".yaml"), rubric_file(lab)}};
  const fs::path home = home_of(lab);
  if (const auto stub = solution_file(lab, Solution::stub)) files[stub->lexically_relative(home)] = *stub;
  for (const fs::path& folder : {home / "labs" / lab, home / "reference" / lab}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
      if (file.is_regular_file()) files[file.path().lexically_relative(home)] = file;
    }
  }
  std::erase_if(files, [](const auto& file) { return !fs::exists(file.second); });
  return files;
}

std::vector<std::string> Installation::lab_ids() const {
  if (!fs::is_directory(labs_folder())) throw SetupError("the labs are missing from " + labs_folder().string());
  std::set<std::string> ids;
  for (const fs::path& home : {data(), course}) {
    if (home.empty() || !fs::is_directory(home / "labs")) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(home / "labs")) {
      if (fs::exists(entry.path() / "lab.yaml")) ids.insert(entry.path().filename());
    }
  }
  return {ids.begin(), ids.end()};
}

Lab Installation::lab(const std::string& id) const {
  const std::vector<std::string> ids = lab_ids();
  if (std::ranges::count(ids, id) == 0) {
    throw SetupError("there is no lab `" + id + "`" + suggestion(id, ids) +
                     (course.empty() ? " (a course's own labs need --course)" : ""));
  }
  return load_lab(home_of(id) / "labs" / id);
}

std::optional<std::string> Installation::lab_of_file(const fs::path& file) const {
  for (const std::string& id : lab_ids()) {
    if (lower_case(file.filename().string()) == lower_case(id) + ".cu") return id;
  }
  return std::nullopt;
}

}  // namespace gridmark
