#include <yaml-cpp/yaml.h>

#include "course/intake/file_tree.h"
#include "course/intake/lms_names.h"

namespace gridmark {
namespace {

std::string text_of(const YAML::Node& node, const char* key) {
  return node.IsMap() && node[key] && node[key].IsScalar() ? node[key].Scalar() : "";
}

std::vector<YAML::Node> list_of(const YAML::Node& node, const char* key) {
  if (!node.IsMap() || !node[key] || !node[key].IsSequence()) return {};
  const YAML::Node list = node[key];
  return {list.begin(), list.end()};
}

Placement placement_of(const std::string& folder, const YAML::Node& entry) {
  const std::string created = text_of(entry, ":created_at");
  Placement placement{{}, {Lms::gradescope, folder, parse_moment(created)}};
  if (!placement.record.time) placement.record.unread_time = created;
  for (const YAML::Node& earlier : list_of(entry, ":history")) {
    if (const auto time = parse_moment(text_of(earlier, ":created_at"))) placement.record.history.push_back(*time);
  }
  for (const YAML::Node& submitter : list_of(entry, ":submitters")) {
    Person person{text_of(submitter, ":name")};
    person.add_id(IdKind::email, text_of(submitter, ":email"));
    person.add_id(IdKind::number, text_of(submitter, ":sid"));
    const std::string without_id = placement.members.empty() ? folder : folder + " " + person.name;
    placement.members.push_back({folder_name(person.ids.empty() ? without_id : person.ids[0].text), person});
  }
  if (placement.members.empty()) placement.members.push_back({folder_name(folder), {folder}});
  return placement;
}

}  // namespace

Placements read_gradescope_metadata(const std::string& text) {
  Placements placements;
  try {
    for (const auto& entry : YAML::Load(text))
      placements[entry.first.Scalar()] = placement_of(entry.first.Scalar(), entry.second);
  } catch (const YAML::Exception& error) {
    throw Unreadable("has a " + std::string(kGradescopeMetadata) + " that cannot be read: " + error.what());
  }
  std::optional<Moment> latest;
  const auto consider = [&](const Moment& time) {
    if (!latest || time.since(*latest).count() > 0) latest = time;
  };
  for (const auto& [folder, placement] : placements) {
    if (placement.record.time) consider(*placement.record.time);
    for (const Moment& time : placement.record.history) consider(time);
  }
  for (auto& [folder, placement] : placements) placement.record.as_of = latest;
  return placements;
}

}  // namespace gridmark
