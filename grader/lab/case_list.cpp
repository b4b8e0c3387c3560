#include "lab/case_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/case_values.h"

namespace gridmark {
namespace {

void read_size(const YamlField& field, const Lab& lab, Values& values) {
  if (const std::optional<std::string> mistake = set_size(field.text(), lab, values)) field.fail(*mistake);
}

/// A list of values is dealt out to the group's sizes in turn.
void read_settings(const std::optional<YamlField>& settings, std::size_t turn, const Lab& lab, Values& values) {
  if (!settings) return;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_setting(lab, i)) names.push_back(lab.arguments[i].name);
  }
  if (names.empty()) settings->fail(lab.id + " has no arguments to set besides its size; remove this");
  settings->with_keys(names);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto field = settings->find(lab.arguments[i].name);
    if (!field) continue;
    const std::vector<YamlField> choices = field->items();
    const YamlField& chosen = choices[turn % choices.size()];
    values[i] = lab.arguments[i].type == ElementType::int32 ? static_cast<double>(chosen.integer(1, INT32_MAX))
                                                            : chosen.number(-1e30, 1e30);
  }
}

Case read_case(const YamlField& group, const YamlField& size, std::size_t turn, const Lab& lab) {
  Case c{.group = group["group"].text(),
         .start = group.text_or("start", ""),
         .hidden = group.flag("hidden"),
         .large = group.flag("large")};
  for (const Argument& argument : lab.arguments) c.values.push_back(argument.default_value.value_or(0));
  read_size(size, lab, c.values);
  const std::optional<YamlField> settings = group.find("with");
  read_settings(settings, turn, lab, c.values);
  c.sim_values = c.values;
  read_settings(group.find("in_simulator"), turn, lab, c.sim_values);

  if (const std::optional<std::string> mistake = oversized_array(lab, c.values)) size.fail(*mistake);
  for (std::size_t i = 0; i < c.values.size(); ++i) {
    const Argument& argument = lab.arguments[i];
    if (is_setting(lab, i) && !argument.default_value && !(settings && settings->find(argument.name)))
      group.fail(fmt::format("this group needs `with: {{{}: ...}}`", argument.name));
  }
  c.name = group.text_or("name", default_case_name(lab, c.values));
  if (c.large && !c.start.empty())
    group["start"].fail("a large case starts from random values; remove `start` or `large`");
  if (!c.large && is_beyond_simulator(lab, c))
    size.fail(fmt::format("`{}` is too much work for the simulator; give its group `large: true`", c.name));
  return c;
}

}  // namespace

std::vector<Case> read_cases(const YamlField& groups, const Lab& lab) {
  std::vector<Case> cases;
  for (const YamlField& group : groups.items()) {
    group.with_keys({"group", "name", "sizes", "with", "in_simulator", "start", "hidden", "large"});
    std::size_t turn = 0;
    for (const YamlField& size : group["sizes"].items()) {
      Case c = read_case(group, size, turn++, lab);
      if (std::ranges::count(cases, c.name, &Case::name) > 0)
        size.fail(fmt::format("there are two cases named `{}`; remove one, or give it a `name` in a group of its own",
                              c.name));
      cases.push_back(std::move(c));
    }
  }
  if (std::ranges::all_of(cases, &Case::large)) groups.fail("every case is large; add some that the simulator can run");
  std::ranges::stable_sort(cases, {}, [&](const Case& c) {
    std::uint64_t elements = 0;
    for (const Argument& argument : lab.arguments) elements += element_count(argument, c.values);
    return std::pair(c.large, elements);
  });
  return cases;
}

}  // namespace gridmark
