#include "course/run_folder/version_1.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "course/run_folder/roster_history.h"
#include "support/text.h"

namespace gridmark {
namespace {

using nlohmann::json;

Person person_of(const json& stored, IdKind kind) {
  Person person{stored.at("name"), {}, stored.at("group")};
  for (const json& id : stored.at("ids"))
    person.add_id(id.get<std::string>().starts_with("Participant ") ? IdKind::moodle : kind, id);
  return person;
}

std::optional<Moment> time_of(const json& receipt) {
  return receipt.at("time").is_null() ? std::nullopt : parse_moment(receipt["time"]);
}

/// Version 1 did not store the LMS, so it is inferred from the form of the account's key.
Lms lms_of(const std::string& key, const Person& person, const json& receipts) {
  const std::string first_id = person.ids.empty() ? "" : person.ids[0].text;
  const auto has_zone = [](const json& receipt) { return time_of(receipt) && time_of(receipt)->offset; };
  if (person.id(IdKind::moodle) != nullptr) return Lms::moodle;
  if (person.name == first_id) return Lms::folders;
  if (std::ranges::any_of(receipts, has_zone)) return Lms::gradescope;
  if (key == first_id) return person.name.empty() ? Lms::blackboard : Lms::gradescope;
  if (key == person.name + "_" + first_id || key == "anon_" + first_id) return Lms::canvas;
  return key.starts_with(person.name + "_") ? Lms::d2l : Lms::moodle;
}

Account account_of(const std::string& key, const json& stored) {
  const json& first = stored.at("members").at(0);
  Account account{lms_of(key, person_of(first, IdKind::other), stored.at("receipts"))};
  const bool is_named_canvas = account.lms == Lms::canvas && !key.starts_with("anon_");
  account.person = person_of(first, is_named_canvas                  ? IdKind::canvas
                                    : account.lms == Lms::blackboard ? IdKind::login
                                    : account.lms == Lms::gradescope ? IdKind::number
                                                                     : IdKind::other);
  if (account.lms == Lms::d2l) account.person.add_id(IdKind::d2l, "D2L " + key.substr(key.rfind('_') + 1));
  if (account.lms == Lms::moodle && account.person.name == "Participant") account.person.name.clear();
  account.title = account.lms == Lms::gradescope ? "" : account.person.name;
  stored.at("file_names").get_to(account.file_names);
  return account;
}

/// Adds an account for a Gradescope partner, unless there is one, and returns its key.
std::string add_partner(const json& stored, Manifest& manifest) {
  const Person person = person_of(stored, IdKind::number);
  std::string key = folder_name(person.ids.empty() ? person.name : person.ids[0].text);
  manifest.accounts.try_emplace(key, Account{Lms::gradescope, person});
  return key;
}

StoredAttempt attempt_of(const json& receipt, const std::string& key, Lms lms) {
  const StoredFile file{receipt.at("source"), key, receipt.at("origin"), receipt.at("problem"),
                        receipt.at("too_large")};
  StoredAttempt attempt{{.lms = lms, .time = time_of(receipt), .marked_late = receipt.at("marked_late")}, file};
  attempt.version_1_delivery = receipt.value("delivery", "");
  if (attempt.version_1_delivery->empty()) attempt.record.lms = Lms::folders;
  if (lms == Lms::gradescope) attempt.record.as_of = attempt.record.time;
  if (receipt.value("settled", false)) attempt.replacement = file;
  // Version 1 counted Canvas's late mark as one day, and the grades that it gave must not change.
  if (attempt.record.marked_late) attempt.assumed_days = 1;
  attempt.team = {key};
  return attempt;
}

/// Version 1 did not list the large cases that ran without a reference, so they are read from the evidence.
std::set<std::string> sampled_cases_in(const fs::path& run, const std::string& lab, const Manifest& manifest) {
  std::set<std::string> names;
  for (const auto& [key, account] : manifest.accounts) {
    const fs::path file = run / "evidence" / key / (lab + ".json");
    const json evidence = json::parse(fs::exists(file) ? read_file(file) : "", nullptr, false);
    if (!evidence.is_object()) continue;
    if (evidence.at("has_reference")) return {};
    for (const json& case_run : evidence.at("runs")) {
      if (case_run.at("backend") == "gpu") names.insert(case_run.at("name").get<std::string>());
    }
  }
  return names;
}

}  // namespace

Manifest from_version_1(const json& value, const fs::path& run) {
  Manifest manifest{.labs = value.at("labs"),
                    .own_rubrics = value.at("own_rubrics"),
                    .course_seed = value.at("course_seed"),
                    .toolkit = value.at("toolkit"),
                    .card = value.at("card"),
                    .finished = value.at("finished"),
                    .was_version_1 = true};
  const json& accounts = value.at("accounts");
  for (const auto& [key, stored] : accounts.items()) manifest.accounts[key] = account_of(key, stored);
  for (const auto& [key, stored] : accounts.items()) {
    for (std::size_t i = 1; i < stored["members"].size(); ++i) add_partner(stored["members"][i], manifest);
    for (const auto& [lab, receipt] : stored["receipts"].items()) {
      StoredAttempt attempt = attempt_of(receipt, key, manifest.accounts[key].lms);
      for (const json& partner : receipt.value("partners", json::array()))
        attempt.team.push_back(add_partner(partner, manifest));
      for (const std::string& member : attempt.team) {
        const bool has_own = member != key && accounts.contains(member) && accounts[member]["receipts"].contains(lab);
        if (!has_own) manifest.accounts[member].attempts[lab].push_back(attempt);
      }
    }
  }
  std::vector<Person> roster;
  for (const json& person : value.at("roster")) roster.push_back(person_of(person, IdKind::other));
  replace_roster(roster, manifest);
  for (const std::string& lab : manifest.labs) {
    set_groups_of(lab, manifest);
    manifest.labs_with_roster.insert(lab);
    if (!manifest.card.empty()) manifest.sampled_cases[lab] = sampled_cases_in(run, lab, manifest);
  }
  return manifest;
}

bool is_migrated_copy(const StoredAttempt& stored, const StoredAttempt& read_again) {
  if (!stored.version_1_delivery || stored.record.lms != read_again.record.lms) return false;
  if (stored.record.time) return stored.record.time == read_again.record.time;
  return stored.version_1_delivery == digest({"", "", read_again.content}) ||
         (!stored.handed_in.source.empty() && stored.handed_in.source == read_again.handed_in.source);
}

}  // namespace gridmark
