#include "lab/rubric.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/case_values.h"
#include "lab/yaml_field.h"
#include "support/datetime.h"

namespace gridmark {
namespace {

/// Reads a group's `with` or `in_simulator`. If a setting lists several values, the group's sizes take them in turn.
void read_settings(const std::optional<YamlField>& settings, std::size_t turn, const Function& function,
                   Values& values) {
  if (!settings) return;
  const std::vector<std::string> names = setting_names(function);
  if (names.empty()) settings->fail(function.name + " has no arguments to set besides its size; remove this");
  settings->check_keys(names);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto field = settings->find(function.arguments[i].name);
    if (!field) continue;
    const std::vector<YamlField> choices = field->items();
    const YamlField& chosen = choices[turn % choices.size()];
    const auto [lowest, highest] = setting_limits(function, i);
    values[i] =
        is_integer(function.arguments[i].type)
            ? static_cast<double>(chosen.integer(static_cast<std::int64_t>(lowest), static_cast<std::int64_t>(highest)))
            : chosen.number(lowest, highest);
  }
}

Case read_case(const YamlField& group, const YamlField& size, std::size_t turn, const Lab& lab, std::size_t which) {
  Case c{.group = group["group"].text(),
         .start = group.text_or("start", ""),
         .hidden = group.flag("hidden"),
         .large = group.flag("large"),
         .function = which};
  const Function& function = function_of(lab, c);
  for (const Argument& argument : function.arguments) c.values.push_back(argument.default_value.value_or(0));
  if (const std::optional<std::string> mistake = set_size(size.text(), function, c.values)) size.fail(*mistake);
  const std::optional<YamlField> settings = group.find("with");
  read_settings(settings, turn, function, c.values);
  c.sim_values = c.values;
  read_settings(group.find("in_simulator"), turn, function, c.sim_values);
  if (c.large) c.sim_values = c.values;

  for (std::size_t i = 0; i < c.values.size(); ++i) {
    const Argument& argument = function.arguments[i];
    if (is_setting(function, i) && !argument.default_value && !(settings && settings->find(argument.name)))
      group.fail(fmt::format("this group needs `with: {{{}: ...}}`", argument.name));
  }
  for (const Values* values : {&c.values, &c.sim_values}) {
    if (const std::optional<std::string> mistake = mistake_in(function, *values, c.start)) size.fail(*mistake);
  }
  c.name = group.text_or("name", default_case_name(lab, c, c.values));
  if (!c.large && is_beyond_simulator(lab, c))
    size.fail(fmt::format("`{}` is too much work for the simulator; give its group `large: true`", c.name));
  return c;
}

/// The functions that a group names, or else all of the lab's.
std::vector<std::size_t> read_functions(const YamlField& group, const Lab& lab) {
  std::vector<std::size_t> chosen;
  if (const auto named = group.find("function")) {
    for (const YamlField& name : named->items()) chosen.push_back(name.index_in(lab.function_names()));
    return chosen;
  }
  for (std::size_t i = 0; i < lab.functions.size(); ++i) chosen.push_back(i);
  return chosen;
}

/// Expands a rubric's `cases` into one Case for each function and size, smallest first.
std::vector<Case> read_cases(const YamlField& groups, const Lab& lab) {
  std::vector<Case> cases;
  for (const YamlField& group : groups.items()) {
    group.check_keys({"group", "name", "function", "sizes", "with", "in_simulator", "start", "hidden", "large"});
    for (const std::size_t function : read_functions(group, lab)) {
      std::size_t turn = 0;
      for (const YamlField& size : group["sizes"].items()) {
        Case c = read_case(group, size, turn++, lab, function);
        if (std::ranges::count(cases, c.name, &Case::name) > 0)
          size.fail(fmt::format("there are two cases named `{}`; remove one, or give it a `name` in a group of its own",
                                c.name));
        cases.push_back(std::move(c));
      }
    }
  }
  for (const Case& c : cases) {
    if (std::ranges::none_of(cases, [&](const Case& other) { return other.function == c.function && !other.large; }))
      groups.fail(
          fmt::format("every case of {} is large; add some that the simulator can run", function_of(lab, c).name));
  }
  std::ranges::stable_sort(cases, {}, [&](const Case& c) {
    std::uint64_t elements = 0;
    for (const Argument& argument : function_of(lab, c).arguments) elements += element_count(argument, c.values);
    return std::pair(c.large, elements);
  });
  return cases;
}

Limits read_limits(const YamlField& field) {
  field.check_keys({"million_instructions", "calls", "host_seconds", "gpu_seconds", "compile_seconds", "hint_seconds",
                    "host_memory_mb", "device_memory_mb", "output_mb"});
  Limits limits;
  const auto read = [&]<class T>(const char* key, T& value, std::int64_t lowest, std::int64_t highest) {
    if (const auto given = field.find(key)) value = static_cast<T>(given->integer(lowest, highest));
  };
  read("million_instructions", limits.million_instructions, 1, 2000);
  read("calls", limits.calls, 100, 20000000);
  read("host_seconds", limits.host_seconds, 1, 600);
  read("gpu_seconds", limits.gpu_seconds, 1, 600);
  read("compile_seconds", limits.compile_seconds, 5, 600);
  read("hint_seconds", limits.hint_seconds, 1, 600);
  read("host_memory_mb", limits.host_memory_mb, 128, 1 << 20);
  read("device_memory_mb", limits.device_memory_mb, 1, 1 << 20);
  read("output_mb", limits.output_mb, 1, 4096);
  return limits;
}

LatePolicy read_late_policy(const YamlField& field) {
  field.check_keys({"due", "percent_per_day", "most_percent", "grace_minutes", "zone", "assume_days"});
  const std::optional<Moment> due = parse_written_time(field["due"].text());
  if (!due) field["due"].fail("this is not a time; write it as in 2031-03-04 23:59");
  LatePolicy policy{*due, field["percent_per_day"].number(0, 100)};
  if (const auto most = field.find("most_percent")) policy.most_percent = most->number(0, 100);
  if (const auto grace = field.find("grace_minutes"))
    policy.grace_minutes = static_cast<int>(grace->integer(0, 100000));
  if (const auto days = field.find("assume_days")) policy.assume_days = static_cast<int>(days->integer(0, 1000));
  if (const auto zone = field.find("zone")) {
    policy.zone = TimeZone::named(zone->text());
    if (!policy.zone) zone->fail("this machine's tzdata has no such time zone; write it as in America/New_York");
  }
  return policy;
}

/// The indices of the cases that a criterion names, directly or by group. Without a list, of all. Only cases of the
/// criterion's functions count.
std::vector<std::size_t> read_selection(const YamlField& field, CriterionKind kind, const Lab& lab,
                                        const std::vector<Case>& cases) {
  const bool measures = kind == CriterionKind::technique || kind == CriterionKind::speed;
  const std::optional<YamlField> list = measures ? field["cases"] : field.find("cases");
  const std::vector<std::size_t> functions = read_functions(field, lab);
  std::vector<std::string> names;
  for (const Case& c : cases) {
    if (std::ranges::count(names, c.group) == 0) names.push_back(c.group);
  }
  for (const Case& c : cases) names.push_back(c.name);
  std::vector<std::size_t> selected;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (std::ranges::count(functions, cases[i].function) == 0) continue;
    if (!list) selected.push_back(i);
    for (const YamlField& item : list ? list->items() : std::vector<YamlField>()) {
      const std::string& name = names[item.index_in(names)];
      if (name != cases[i].group && name != cases[i].name) continue;
      if (selected.empty() || selected.back() != i) selected.push_back(i);
    }
  }
  if (selected.empty()) field["function"].fail("none of the criterion's cases is of this function");
  if (kind == CriterionKind::safety && cases[selected.front()].large)
    list->fail("a sample of a large case can lose safety points but cannot earn them; name a small case too");
  return selected;
}

/// The small case of `large`'s function with the most work. It prefers those that students see and that start alike.
std::size_t stand_in_for(const Case& large, const std::vector<Case>& cases, const Lab& lab) {
  const auto rank = [&](const Case& c) {
    return std::tuple(!c.large, c.function == large.function, !c.hidden, c.start == large.start,
                      function_of(lab, c).work_items(c.sim_values));
  };
  return std::ranges::max_element(cases, {}, rank) - cases.begin();
}

Requirement read_requirement(const YamlField& field, CriterionKind kind) {
  field.check_keys({"measure", "full", "zero", "hint"});
  std::vector<std::string> measures = all_names<Measure>();
  std::erase_if(measures, [&](const std::string& name) {
    return is_speed(*parse_enum<Measure>(name)) != (kind == CriterionKind::speed);
  });
  Requirement requirement{*parse_enum<Measure>(measures[field["measure"].index_in(measures)]),
                          field["full"].number(0, 1e9), field["zero"].number(0, 1e9), field.text_or("hint", "")};
  if (requirement.full == requirement.zero)
    field["zero"].fail("`zero` and `full` must differ; put them close together for all or nothing");
  if (kind == CriterionKind::speed && requirement.full < requirement.zero)
    field["full"].fail("this rewards being slower; swap `full` and `zero`");
  return requirement;
}

Criterion read_criterion(const YamlField& field, const Lab& lab, std::vector<Case>& cases) {
  field.check_keys({"id", "kind", "title", "points", "function", "cases", "require", "hint", "extra", "staff_only"});
  Criterion criterion{field["id"].text(),
                      field.text_or("title", field["id"].text()),
                      field.text_or("hint", ""),
                      field["kind"].choice<CriterionKind>(),
                      field["points"].number(0, 1e6),
                      field.flag("extra")};
  if (!field.flag("staff_only")) {
    criterion.cases = read_selection(field, criterion.kind, lab, cases);
  } else if (field.find("cases")) {
    field["cases"].fail("`staff_only` stands for cases that a handout leaves out; remove one of the two");
  }
  if (criterion.kind == CriterionKind::correctness || criterion.kind == CriterionKind::safety) {
    if (field.find("require")) field["require"].fail("only technique and speed criteria have `require`; remove it");
    return criterion;
  }
  for (const YamlField& item : field["require"].items())
    criterion.requirements.push_back(read_requirement(item, criterion.kind));
  for (const std::size_t index : criterion.cases)
    (criterion.kind == CriterionKind::speed ? cases[index].timed : cases[index].counted) = true;
  if (std::ranges::count(criterion.requirements, Measure::overlap, &Requirement::measure) > 0) {
    for (const std::size_t index : criterion.cases) cases[index].overlap_counted = true;
  }
  if (criterion.kind == CriterionKind::technique && !criterion.cases.empty() && cases[criterion.cases.back()].large) {
    const Case& large = cases[criterion.cases.back()];
    if (std::ranges::any_of(criterion.cases,
                            [&](std::size_t i) { return cases[i].large && cases[i].function != large.function; }))
      field["cases"].fail("technique on large cases is measured for one function at a time; add `function`");
    criterion.stand_in = stand_in_for(large, cases, lab);
    cases[*criterion.stand_in].counted = true;
  }
  return criterion;
}

}  // namespace

std::string lab_of_rubric(const fs::path& file) { return YamlField::load(file)["lab"].text(); }

Rubric load_rubric(const fs::path& file, const Lab& lab) {
  const YamlField root = YamlField::load(file);
  root.check_keys({"version", "lab", "architecture", "seed", "tolerance", "limits", "cases", "criteria",
                   "hidden_feedback", "hints", "manual_points", "late", "staff_cases"});
  root["version"].integer(1, 1);
  if (root["lab"].text() != lab.id)
    root["lab"].fail(
        fmt::format("this rubric is for `{}`, but the lab being graded is `{}`", root["lab"].text(), lab.id));

  Rubric rubric{.file = file};
  if (const auto field = root.find("architecture")) {
    field->index_in({"sm_75", "sm_80", "sm_86", "sm_89", "sm_90"});
    rubric.architecture = std::stoi(field->text().substr(3));
  }
  if (const auto field = root.find("seed")) rubric.seed = field->integer(0, std::int64_t{1} << 52);
  if (const auto field = root.find("limits")) rubric.limits = read_limits(*field);
  if (const auto field = root.find("tolerance")) {
    field->check_keys({"largest", "rms"});
    if (const auto largest = field->find("largest")) rubric.tolerance.largest = largest->number(0, Tolerance::kWidest);
    if (const auto rms = field->find("rms")) rubric.tolerance.rms = rms->number(0, Tolerance::kWidest);
  }
  if (const auto field = root.find("hidden_feedback")) rubric.hidden_feedback = field->choice<HiddenFeedback>();
  rubric.gives_hints = !root.find("hints") || root.flag("hints");
  if (const auto field = root.find("manual_points")) rubric.manual_points = field->number(0, 1e6);
  if (const auto field = root.find("late")) rubric.late = read_late_policy(*field);
  if (const auto field = root.find("staff_cases")) field->integer(0, INT32_MAX);  // only checked; handouts read it
  rubric.cases = read_cases(root["cases"], lab);
  for (const YamlField& field : root["criteria"].items()) {
    Criterion criterion = read_criterion(field, lab, rubric.cases);
    if (std::ranges::count(rubric.criteria, criterion.id, &Criterion::id) > 0)
      field["id"].fail("there are two criteria with this id; rename one");
    rubric.criteria.push_back(std::move(criterion));
  }
  return rubric;
}

}  // namespace gridmark
