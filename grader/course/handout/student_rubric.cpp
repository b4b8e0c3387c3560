#include "course/handout/student_rubric.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "lab/yaml_field.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// A single value counts as a list of one, as it does when the rubric is read.
std::vector<YAML::Node> items_of(const YAML::Node& node) {
  if (!node.IsSequence()) return {node};
  return {node.begin(), node.end()};
}

YAML::Node visible_groups(const YAML::Node& groups) {
  YAML::Node visible;
  for (const YAML::Node& group : items_of(groups)) {
    if (!group["hidden"].as<bool>(false)) visible.push_back(group);
  }
  return visible;
}

YAML::Node with_visible_cases(const YAML::Node& criterion, const Rubric& rubric) {
  YAML::Node copy = YAML::Clone(criterion);
  if (!criterion["cases"]) return copy;
  YAML::Node names;
  names.SetStyle(YAML::EmitterStyle::Flow);
  for (const YAML::Node& item : items_of(criterion["cases"])) {
    const std::string& name = item.Scalar();
    if (std::ranges::any_of(rubric.cases,
                            [&](const Case& c) { return !c.hidden && (c.group == name || c.name == name); }))
      names.push_back(name);
  }
  if (names.size() > 0) {
    copy["cases"] = names;
  } else {
    copy.remove("cases");
    copy["staff_only"] = true;
  }
  return copy;
}

}  // namespace

std::string student_rubric(const Rubric& rubric, HiddenCases hidden) {
  const YAML::Node whole = YAML::Load(read_file(rubric.file));
  YAML::Node shown;
  // Only the keys listed here are copied, so a new key is private unless it is added.
  for (const char* key : {"version", "lab", "architecture", "tolerance", "limits", "hints", "manual_points"}) {
    if (whole[key]) shown[key] = whole[key];
  }
  const int left_out_before = staff_cases_of(rubric.file).value_or(0);
  if (hidden == HiddenCases::kept) {
    if (left_out_before > 0) shown["staff_cases"] = left_out_before;
    shown["cases"] = whole["cases"];
    shown["criteria"] = whole["criteria"];
    return YAML::Dump(shown) + "\n";
  }
  if (std::ranges::all_of(rubric.cases, [](const Case& c) { return c.hidden || c.large; })) {
    throw SetupError(rubric.file.string() +
                     ": every case is hidden or large, so students would have none to check with; add a visible one");
  }
  shown["staff_cases"] = left_out_before + std::ranges::count(rubric.cases, true, &Case::hidden);
  shown["cases"] = visible_groups(whole["cases"]);
  for (const YAML::Node& criterion : items_of(whole["criteria"]))
    shown["criteria"].push_back(with_visible_cases(criterion, rubric));
  return YAML::Dump(shown) + "\n";
}

std::optional<int> staff_cases_of(const fs::path& rubric_file) {
  const std::optional<YamlField> field = YamlField::load(rubric_file).find("staff_cases");
  return field ? std::optional<int>(field->integer(0, INT32_MAX)) : std::nullopt;
}

void require_staff_rubric(const Installation& installation, const fs::path& file, const std::string& lab) {
  if (file.parent_path().parent_path() != installation.data() || !staff_cases_of(file)) return;
  throw SetupError("this is the students' gridmark, which lacks the hidden cases and the solutions of `" + lab +
                   "`; install the staff's package (over this one, pip needs --force-reinstall)");
}

}  // namespace gridmark
