#include "course/handout/earlier_handout.h"

#include <algorithm>

namespace gridmark {
namespace {

fs::path data_in_handout() { return Installation{"kit/bin/gridmark"}.data(); }

bool lies_in(const fs::path& path, const fs::path& place) {
  return std::mismatch(place.begin(), place.end(), path.begin(), path.end()).first == place.end();
}

bool is_of_lab(const fs::path& path, const std::string& lab) {
  const fs::path data = data_in_handout();
  const std::array places{fs::path(lab + ".cu"),
                          fs::path("labs") / lab,
                          fs::path("solutions") / lab,
                          data / "labs" / lab,
                          data / "rubrics" / (lab + ".yaml"),
                          data / "reference" / lab,
                          data / "student_template" / (lab + ".cu")};
  return std::ranges::any_of(places, [&](const fs::path& place) { return lies_in(path, place); });
}

/// gridmark itself, which is always replaced as a whole.
bool is_of_engine(const fs::path& path) {
  const auto is_in = [&](const char* folder) { return lies_in(path, data_in_handout() / folder); };
  return lies_in(path, "kit") &&
         !std::ranges::any_of(std::array{"labs", "rubrics", "reference", "student_template"}, is_in);
}

}  // namespace

fs::path course_in_handout() { return data_in_handout() / kCourseFile; }

EarlierHandout::EarlierHandout(const fs::path& folder) : folder_(folder), paths_(packed_paths(folder)) {
  for (const fs::path& path : paths_) {
    if (path.filename() == "lab.yaml" && path.parent_path().parent_path() == data_in_handout() / "labs" &&
        fs::exists(folder / path))
      labs_.push_back(path.parent_path().filename());
  }
}

bool EarlierHandout::has_solutions(const std::string& lab) const {
  return std::ranges::any_of(paths_, [&](const fs::path& path) { return lies_in(path, fs::path("solutions") / lab); });
}

Course EarlierHandout::course() const {
  return paths_.contains(course_in_handout()) ? read_course(kit().data()) : Course();
}

Package EarlierHandout::files_without(const std::vector<std::string>& remade) const {
  Package package;
  if (std::ranges::all_of(labs_, [&](const std::string& lab) { return std::ranges::count(remade, lab) > 0; }))
    return package;
  for (const fs::path& path : paths_) {
    const bool is_remade = std::ranges::any_of(remade, [&](const std::string& lab) { return is_of_lab(path, lab); });
    if (!is_remade && !is_of_engine(path) && fs::is_regular_file(folder_ / path))
      package[path] = {.content = read_file(folder_ / path), .is_kept = true};
  }
  return package;
}

}  // namespace gridmark
