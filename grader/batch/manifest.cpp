#include "batch/manifest.h"

#include "evidence/json.h"
#include "support/errors.h"

namespace gridmark {

void to_json(nlohmann::json& value, const Moment& moment) { value = to_text(moment); }
void from_json(const nlohmann::json& value, Moment& moment) { moment = parse_moment(value).value(); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Person, name, ids, group)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Receipt, source, origin, problem, too_large, time, marked_late,
                                                partners, delivery, settled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Account, members, receipts, file_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, labs, own_rubrics, accounts, roster, course_seed, toolkit, card, finished)

namespace {
constexpr int kVersion = 1;
}  // namespace

std::string manifest_json(const Manifest& manifest) {
  nlohmann::json value = manifest;
  value["version"] = kVersion;
  return json_text(value, 1);
}

Manifest parse_manifest(const std::string& text, const std::string& file) {
  try {
    const auto value = nlohmann::json::parse(text);
    if (value.at("version") == kVersion) return value.get<Manifest>();
  } catch (const std::exception& error) {
    throw SetupError(file + " is damaged: " + error.what());
  }
  throw SetupError(file + " is from a later gridmark than this one");
}

}  // namespace gridmark
