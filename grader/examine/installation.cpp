#include "examine/installation.h"

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

std::optional<fs::path> Installation::solution_file(const std::string& lab, Solution which) const {
  const fs::path file = which == Solution::stub ? data() / "student_template" / (lab + ".cu")
                                                : data() / "reference" / lab / (std::string(name_of(which)) + ".cu");
  return fs::exists(file) ? std::optional(file) : std::nullopt;
}

std::vector<std::string> Installation::lab_ids() const {
  if (!fs::is_directory(labs_folder())) throw SetupError("the labs are missing from " + labs_folder().string());
  std::vector<std::string> ids;
  for (const fs::directory_entry& entry : fs::directory_iterator(labs_folder())) {
    if (fs::exists(entry.path() / "lab.yaml")) ids.push_back(entry.path().filename());
  }
  std::ranges::sort(ids);
  return ids;
}

Lab Installation::lab(const std::string& id) const {
  const std::vector<std::string> ids = lab_ids();
  if (std::ranges::count(ids, id) == 0) throw SetupError("there is no lab `" + id + "`" + suggestion(id, ids));
  return load_lab(labs_folder() / id);
}

std::optional<std::string> Installation::lab_of_file(const fs::path& file) const {
  for (const std::string& id : lab_ids()) {
    if (lower_case(file.filename().string()) == lower_case(id) + ".cu") return id;
  }
  return std::nullopt;
}

}  // namespace gridmark
