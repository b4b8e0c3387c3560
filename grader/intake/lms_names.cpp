#include "intake/lms_names.h"

#include <yaml-cpp/yaml.h>

#include "intake/tree.h"
#include "people/names.h"
#include "support/pattern.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// "Mar 4, 2031 905 PM". Nothing for a date in another language, so that its attempts count as unordered.
std::optional<Moment> d2l_time(const std::string& text) {
  static const Pattern kTime(
      R"(([A-Za-z]{3})[a-z]*\.? (\d\d?),? (\d{4}) (\d\d?)[:_]?(\d\d)(?: |\xe2\x80\xaf)?([AP]M)?)");
  const auto parts = kTime.match(text);
  if (!parts) return std::nullopt;
  const std::size_t month =
      std::string_view("jan feb mar apr may jun jul aug sep oct nov dec").find(lower_case((*parts)[1]));
  if (month == std::string_view::npos) return std::nullopt;
  const std::string& half = (*parts)[6];
  const int hour = half.empty() ? std::stoi((*parts)[4]) : std::stoi((*parts)[4]) % 12 + (half == "PM" ? 12 : 0);
  return make_moment(std::stoi((*parts)[3]), static_cast<int>(month) / 4 + 1, std::stoi((*parts)[2]), hour,
                     std::stoi((*parts)[5]), 0);
}

/// Sites add a username or a student number to D2L's name part.
Person d2l_person(const std::string& text) {
  Person person;
  for (std::string word : split(text, ' ')) {
    const bool is_id = word.find_first_of("0123456789(") != std::string::npos;
    std::erase_if(word, [](char letter) { return letter == '(' || letter == ')'; });
    if (is_id) {
      person.ids.push_back(word);
    } else if (word != "-") {
      person.name += " " + word;
    }
  }
  person.name = trimmed(person.name);
  return person;
}

}  // namespace

std::optional<Placement> place_canvas(const std::string& name, bool is_folder) {
  static const Pattern kAnonymous(R"((LATE_)?anon_([A-Za-z0-9]+)_\d+_(.+))");
  static const Pattern kNamed(R"((.*?)(_LATE|_late)?_(\d+)_(?:\d+_(.+)|((?:text|link)\.html)))");
  if (is_folder) return std::nullopt;
  if (const auto parts = kAnonymous.match(name)) {
    return Placement{"anon_" + (*parts)[2], {{"", {(*parts)[2]}}}, {}, !(*parts)[1].empty(), (*parts)[3]};
  }
  const auto parts = kNamed.match(name);
  if (!parts) return std::nullopt;
  const std::string &who = (*parts)[1], &id = (*parts)[3];
  return Placement{folder_name(who + "_" + id), {{who, {id}}}, {}, !(*parts)[2].empty(), (*parts)[4] + (*parts)[5]};
}

std::optional<Placement> place_moodle(const std::string& name, bool /*is_folder*/) {
  static const Pattern kName(R"((.*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)(?:_(.*))?)");
  const auto parts = kName.match(name);
  if (!parts) return std::nullopt;
  const std::string &who = (*parts)[1], &number = (*parts)[2];
  if (number.empty()) return Placement{folder_name(who), {{who}}, {}, false, (*parts)[3]};
  return Placement{folder_name(who + "_" + number), {{who, {"Participant " + number}}}, {}, false, (*parts)[3]};
}

std::optional<Placement> place_d2l(const std::string& name, bool /*is_folder*/) {
  static const Pattern kName(R"((\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4} \d(?:(?! - ).)*)(?: - (.+))?)");
  const auto parts = kName.match(name);
  if (!parts) return std::nullopt;
  // The number is D2L's own and is on no sheet, so it only keeps two students of one name apart.
  const Person person = d2l_person((*parts)[2]);
  return Placement{folder_name(person.name + "_" + (*parts)[1]), {person}, d2l_time((*parts)[3]), false, (*parts)[4]};
}

std::optional<Placement> place_blackboard(const std::string& name, bool is_folder) {
  static const Pattern kName(R"(.*_([^_]+)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_(.+)|\.txt))");
  const auto parts = kName.match(name);
  if (is_folder || !parts) return std::nullopt;
  const std::vector<std::string>& p = *parts;
  return Placement{folder_name(p[1]),
                   {{"", {p[1]}}},
                   parse_moment(p[2] + " " + p[3] + ":" + p[4] + ":" + p[5]),
                   false,
                   p[6].empty() ? "receipt.txt" : p[6]};
}

std::map<std::string, Placement> read_gradescope_metadata(const std::string& text) {
  std::map<std::string, Placement> placements;
  try {
    for (const auto& record : YAML::Load(text)) {
      const auto field = [](const YAML::Node& node, const char* key) {
        return node[key] && node[key].IsScalar() ? node[key].Scalar() : "";
      };
      Placement placement{record.first.Scalar(), {}, parse_moment(field(record.second, ":created_at"))};
      for (const YAML::Node& submitter : record.second[":submitters"]) {
        Person person{field(submitter, ":name"), {field(submitter, ":email"), field(submitter, ":sid")}};
        std::erase(person.ids, "");
        placement.members.push_back(std::move(person));
      }
      if (placement.members.empty()) placement.members.push_back({placement.student});
      const Person& first = placement.members.front();
      placement.student = folder_name(first.ids.empty() ? placement.student : first.ids.front());
      placements[record.first.Scalar()] = std::move(placement);
    }
  } catch (const YAML::Exception& error) {
    throw Unreadable("has a " + std::string(kGradescopeMetadata) + " that cannot be read: " + error.what());
  }
  return placements;
}

}  // namespace gridmark
