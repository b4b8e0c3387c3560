#include "course/run_folder/manifest.h"

#include "course/run_folder/version_1.h"
#include "evidence/json.h"
#include "support/errors.h"

namespace gridmark {

constexpr int kRunVersion = 2;

void to_json(nlohmann::json& value, const Moment& moment) { value = to_text(moment); }
void from_json(const nlohmann::json& value, Moment& moment) { moment = parse_moment(value).value(); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PersonId, kind, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Person, name, ids, group, other_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LmsRecord, lms, label, time, unread_time, marked_late, extension,
                                   has_unread_extension, file_id, packed, as_of, history)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFile, source, owner, origin, problem, too_large, untouched, build_doubt,
                                   headers, missing_headers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredAttempt, record, handed_in, replacement, content, team, sequence, assumed_days,
                                   version_1_delivery)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Account, lms, person, title, readings, attempts, file_names, lone_headers, downloads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RosterEntry, key, person, groups)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StrayWork, name, content, download)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, labs, own_rubrics, rubric_origins, accounts, roster, dropped,
                                   labs_with_roster, strays, course_seed, course_secret, toolkit, card, sampled_cases,
                                   finished)

std::string manifest_json(const Manifest& manifest) {
  nlohmann::json value = manifest;
  value["version"] = kRunVersion;
  if (!manifest.course_origin.empty()) value["course_origin"] = manifest.course_origin;
  return json_text(value, 1);
}

Manifest read_manifest(const fs::path& run) {
  const fs::path file = run / "run.json";
  const std::string text = read_file(file);
  try {
    const auto value = nlohmann::json::parse(text);
    if (value.at("version") == kRunVersion) {
      auto manifest = value.get<Manifest>();
      manifest.course_origin = value.value("course_origin", "");
      return manifest;
    }
    if (value.at("version") == 1) return from_version_1(value, run);
  } catch (const std::exception& error) {
    throw SetupError(file.string() + " is damaged: " + error.what());
  }
  throw SetupError(file.string() + " is from a later gridmark than this one");
}

}  // namespace gridmark
