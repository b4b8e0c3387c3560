#include "lab/case_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace gridmark {
namespace {

/// Beyond these, the oracle or the simulator would take minutes on a right solution.
constexpr double kMostSimulatedPoints = 5e7;
constexpr double kMostOraclePoints = 5e9;

bool is_setting(const Lab& lab, std::size_t index) {
  return !lab.arguments[index].is_array() && std::ranges::count(lab.size, index) == 0;
}

void read_size(const Field& field, const Lab& lab, Values& values) {
  const std::vector<std::string> parts = split(field.text(), 'x');
  std::vector<std::string> axes;
  for (const std::size_t axis : lab.size) axes.push_back(lab.arguments[axis].name);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    int extent = 0;
    const std::string part = parts.size() == axes.size() ? parts[i] : "";
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), extent);
    if (error != std::errc() || end != part.data() + part.size()) {
      field.fail(fmt::format("`{}` is not a size of {}; write {}, as in {}", field.text(), lab.id,
                             fmt::join(axes, " x "), lab.size_name(Values(values.size(), 33))));
    }
    if (extent < lab.smallest_extent) {
      field.fail(
          fmt::format("{} is {} in `{}`, but must be at least {}", axes[i], extent, field.text(), lab.smallest_extent));
    }
    values[lab.size[i]] = extent;
  }
}

/// A list of values is dealt out to the group's sizes in turn.
void read_settings(const std::optional<Field>& settings, std::size_t turn, const Lab& lab, Values& values) {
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
    const std::vector<Field> choices = field->items();
    const Field& chosen = choices[turn % choices.size()];
    values[i] = lab.arguments[i].type == ElementType::int32 ? static_cast<double>(chosen.integer(1, INT32_MAX))
                                                            : chosen.number(-1e30, 1e30);
  }
}

Case read_case(const Field& group, const Field& size, std::size_t turn, const Lab& lab) {
  Case c{.group = group["group"].text(),
         .start = group.text_or("start", ""),
         .hidden = group.flag("hidden"),
         .large = group.flag("large")};
  for (const Argument& argument : lab.arguments) c.values.push_back(argument.fallback.value_or(0));
  read_size(size, lab, c.values);
  const std::optional<Field> settings = group.find("with");
  read_settings(settings, turn, lab, c.values);
  c.sim_values = c.values;
  read_settings(group.find("in_simulator"), turn, lab, c.sim_values);

  c.name = lab.size_name(c.values);
  for (std::size_t i = 0; i < c.values.size(); ++i) {
    const Argument& argument = lab.arguments[i];
    if (element_count(argument, c.values) > INT32_MAX)
      size.fail(
          fmt::format("at `{}`, {} would have 2^31 elements or more; use a smaller size", size.text(), argument.name));
    if (!is_setting(lab, i)) continue;
    if (!argument.fallback && !(settings && settings->find(argument.name)))
      group.fail(fmt::format("this group needs `with: {{{}: ...}}`", argument.name));
    if (argument.type == ElementType::int32) c.name += fmt::format(",{}={:.0f}", argument.name, c.values[i]);
  }
  c.name = group.text_or("name", c.name);
  if (c.large && !c.start.empty())
    group["start"].fail("a large case starts from random values; remove `start` or `large`");
  if (!c.large &&
      (lab.point_count(c.sim_values) > kMostSimulatedPoints || lab.point_count(c.values) > kMostOraclePoints)) {
    size.fail(fmt::format("`{}` is too much work for the simulator; give its group `large: true`", c.name));
  }
  return c;
}

}  // namespace

std::vector<Case> read_cases(const Field& groups, const Lab& lab) {
  std::vector<Case> cases;
  for (const Field& group : groups.items()) {
    group.with_keys({"group", "name", "sizes", "with", "in_simulator", "start", "hidden", "large"});
    std::size_t turn = 0;
    for (const Field& size : group["sizes"].items()) {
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
