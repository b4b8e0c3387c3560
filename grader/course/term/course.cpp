#include "course/term/course.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "lab/yaml_field.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kMostSlipDays = 365;

Moment read_due(const YamlField& field) {
  const std::optional<Moment> due = parse_written_time(field.text());
  if (!due) field.fail(fmt::format("`{}` is not a time; write it as in 2031-03-04 23:59", field.text()));
  return *due;
}

/// Returns `rules`, with the keys of a `late` in place of theirs.
LateRules with_late_keys(const YamlField& late, LateRules rules) {
  if (const auto percent = late.find("percent_per_day")) rules.percent_per_day = percent->number(0, 100);
  if (const auto most = late.find("most_percent")) rules.most_percent = most->number(0, 100);
  if (const auto grace = late.find("grace_minutes")) rules.grace_minutes = static_cast<int>(grace->integer(0, 100000));
  if (const auto days = late.find("assume_days")) rules.assume_days = static_cast<int>(days->integer(0, 1000));
  if (const auto zone = late.find("zone")) {
    rules.zone = zone->text();
    if (!TimeZone::named(zone->text()))
      zone->fail("this machine's tzdata has no such time zone; write it as in America/New_York");
  }
  return rules;
}

/// Reads the keys that the term and a lab's entry share.
void read_settings(const YamlField& field, CourseLab& lab) {
  if (const auto late = field.find("late")) {
    if (const auto due = late->find("due")) due->fail("`due` belongs beside `lab`, in an entry of `labs`");
    late->check_keys({"percent_per_day", "most_percent", "grace_minutes", "zone", "assume_days"});
    lab.late = with_late_keys(*late, lab.late);
  }
  if (const auto attempt = field.find("attempt")) lab.attempt = attempt->choice<AttemptRule>();
  if (field.find("leaderboard")) lab.leaderboard = field.flag("leaderboard");
}

/// An entry is a lab's id alone, or a mapping with the key `lab`.
CourseLab read_entry(const YamlField& entry, CourseLab lab) {
  if (!entry.is_mapping()) {
    lab.id = entry.text();
    return lab;
  }
  entry.check_keys({"lab", "due", "late", "attempt", "most_slip_days", "leaderboard", "column"});
  lab.id = entry["lab"].text();
  read_settings(entry, lab);
  if (const auto due = entry.find("due")) lab.late.due = read_due(*due);
  if (const auto most = entry.find("most_slip_days"))
    lab.most_slip_days = static_cast<int>(most->integer(0, kMostSlipDays));
  lab.column = entry.text_or("column", "");
  return lab;
}

void check_entry(const YamlField& entry, const CourseLab& lab, const Course& so_far,
                 const std::vector<std::string>& known_labs) {
  if (!known_labs.empty() && std::ranges::count(known_labs, lab.id) == 0)
    entry.fail("there is no lab `" + lab.id + "`" + suggestion(lab.id, known_labs));
  if (so_far.lists(lab.id)) entry.fail("`" + lab.id + "` is listed twice; remove one");
  if (!lab.column.empty() && std::ranges::count(so_far.labs, lab.column, &CourseLab::column) > 0)
    entry.fail("two labs have the column `" + lab.column + "`; to add labs up, use `export --column`");
}

}  // namespace

bool Course::lists(const std::string& lab) const { return std::ranges::count(labs, lab, &CourseLab::id) > 0; }

CourseLab Course::lab(const std::string& id) const {
  const auto found = std::ranges::find(labs, id, &CourseLab::id);
  return found == labs.end() ? CourseLab{id} : *found;
}

std::vector<std::string> Course::lab_ids() const {
  std::vector<std::string> ids;
  std::ranges::transform(labs, std::back_inserter(ids), &CourseLab::id);
  return ids;
}

std::vector<std::string> Course::in_order(std::vector<std::string> ids) const {
  std::ranges::stable_sort(
      ids, {}, [&](const std::string& id) { return std::ranges::find(labs, id, &CourseLab::id) - labs.begin(); });
  return ids;
}

std::optional<LatePolicy> Course::late_policy(const std::string& lab, const Rubric& rubric) const {
  if (!lists(lab)) return rubric.late;
  LateRules rules = this->lab(lab).late;
  if (rubric.late) {
    const YamlField late = YamlField::load(rubric.file)["late"];
    const LateRules theirs = with_late_keys(late, {rubric.late->due});
    const auto join = [&](const char* key, auto LateRules::*part) {
      if (!(theirs.*part)) return;
      if (rules.*part && rules.*part != theirs.*part) {
        late[key].fail(
            fmt::format("`{}` is {} here, but {} gives {} another; remove the rubric's `late`, or make them "
                        "agree",
                        key, late[key].text(), file.string(), lab));
      }
      rules.*part = theirs.*part;
    };
    join("due", &LateRules::due);
    join("percent_per_day", &LateRules::percent_per_day);
    join("most_percent", &LateRules::most_percent);
    join("grace_minutes", &LateRules::grace_minutes);
    join("assume_days", &LateRules::assume_days);
    join("zone", &LateRules::zone);
  }
  if (!rules.due) return std::nullopt;
  if (!rules.percent_per_day) {
    throw SetupError(
        fmt::format("{}: {} has a `due`, but nothing says what a late day costs; add `late: {{percent_per_day: 10}}`, "
                    "or 0 for none",
                    file.string(), lab));
  }
  return LatePolicy{*rules.due,
                    *rules.percent_per_day,
                    rules.most_percent.value_or(100),
                    rules.grace_minutes.value_or(0),
                    rules.zone ? TimeZone::named(*rules.zone) : std::nullopt,
                    rules.assume_days};
}

Course read_course(const fs::path& folder, const std::vector<std::string>& known_labs) {
  if (folder.empty()) return {};
  if (!fs::exists(folder / kCourseFile)) {
    if (!fs::exists(folder / "course.yml")) return {};
    throw SetupError((folder / "course.yml").string() + " must be named " + kCourseFile);
  }
  Course course{folder / kCourseFile};
  const YamlField top = YamlField::load(course.file);
  top.check_keys({"version", "labs", "late", "slip_days", "attempt", "leaderboard"});
  if (const auto version = top.find("version"); version && version->integer(1, INT32_MAX) > 1)
    version->fail("this file is for a later gridmark than this one");
  if (const auto days = top.find("slip_days")) course.slip_days = static_cast<int>(days->integer(0, kMostSlipDays));
  CourseLab term{.most_slip_days = course.slip_days};
  read_settings(top, term);
  for (const YamlField& entry : top["labs"].items()) {
    const CourseLab lab = read_entry(entry, term);
    check_entry(entry, lab, course, known_labs);
    course.labs.push_back(lab);
  }
  return course;
}

Course course_of(const Installation& installation) { return read_course(installation.course, installation.lab_ids()); }

std::string due_text(const CourseLab& lab) {
  if (!lab.late.due) return "";
  std::string text = to_text(*lab.late.due);
  constexpr std::size_t kSecondsAt = std::string_view("2031-03-04 23:59").size();
  if (text.compare(kSecondsAt, 3, ":00") == 0) text.erase(kSecondsAt, 3);
  return lab.late.zone && !lab.late.due->offset ? text + " (" + *lab.late.zone + ")" : text;
}

std::string student_course(const Course& course, const std::vector<std::string>& labs) {
  YAML::Node shown;
  shown["slip_days"] = course.slip_days;
  for (const std::string& id : labs) {
    const CourseLab lab = course.lab(id);
    YAML::Node entry;
    entry["lab"] = id;
    entry["attempt"] = std::string(name_of(lab.attempt));
    entry["most_slip_days"] = lab.most_slip_days;
    if (lab.late.due) entry["due"] = to_text(*lab.late.due);
    if (lab.late.zone) entry["late"]["zone"] = *lab.late.zone;
    shown["labs"].push_back(entry);
  }
  return YAML::Dump(shown) + "\n";
}

}  // namespace gridmark
