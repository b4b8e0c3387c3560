#include "lab/case_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr double kMostSimulatedItems = 5e7;
constexpr double kMostOracleItems = 5e9;

/// No card finishes this many within a case's time limit.
constexpr double kMostWorkItems = 1e14;
constexpr double kLargestSetting = 1e30;

std::size_t setting_named(const Lab& lab, const std::string& name) {
  if (const auto index = lab.find_argument(name); index && is_setting(lab, *index)) return *index;
  const std::vector<std::string> names = setting_names(lab);
  if (names.empty()) throw SetupError(lab.id + " has no numbers to set besides its size; leave out --set");
  throw SetupError(fmt::format("--set cannot set `{}` in {}{}", name, lab.id, suggestion(name, names)));
}

double setting_value(const Argument& argument, const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(std::fabs(value) <= kLargestSetting)) {
    throw SetupError(fmt::format("{} must be a number such as 12 or 0.5, between -{} and {}, not `{}`", argument.name,
                                 kLargestSetting, kLargestSetting, text));
  }
  if (argument.type == ElementType::int32 && (value != std::floor(value) || value < 1 || value > INT32_MAX))
    throw SetupError(fmt::format("{} must be a whole number from 1 to {}, not `{}`", argument.name, INT32_MAX, text));
  return value;
}

void apply_settings(const Lab& lab, int steps, const std::vector<std::string>& settings, Values& values) {
  std::vector<std::size_t> given;
  if (steps != 0) {
    if (!lab.steps || !is_setting(lab, *lab.steps)) throw SetupError(lab.id + " takes no steps; leave out --steps");
    values[given.emplace_back(*lab.steps)] = steps;
  }
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw SetupError(fmt::format("--set takes NAME=VALUE, not `{}`", setting));
    const std::size_t index = setting_named(lab, setting.substr(0, equals));
    if (std::ranges::count(given, index) > 0)
      throw SetupError(lab.arguments[index].name + " is given twice; remove one");
    values[given.emplace_back(index)] = setting_value(lab.arguments[index], setting.substr(equals + 1));
  }
}

void refuse_if_too_large(const Lab& lab, const Limits& limits, const Case& c) {
  if (const std::optional<std::string> mistake = oversized_array(lab, c.values)) throw SetupError(*mistake);
  const std::uint64_t bytes = lab.array_bytes(c.values);
  if (bytes > limits.device_memory_mb << 20) {
    throw SetupError(fmt::format("at `{}`, the arrays take {} MB, and the rubric allows {} MB; use a smaller size",
                                 lab.size_name(c.values), (bytes + (1 << 20) - 1) >> 20, limits.device_memory_mb));
  }
  if (lab.work_items(c.values) > kMostWorkItems)
    throw SetupError(fmt::format("`{}` is too much work even for a GPU; ask for less", c.name));
}

}  // namespace

bool is_setting(const Lab& lab, std::size_t index) {
  return !lab.arguments[index].is_array() && std::ranges::count(lab.size, index) == 0;
}

std::vector<std::string> setting_names(const Lab& lab) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < lab.arguments.size(); ++i) {
    if (is_setting(lab, i)) names.push_back(lab.arguments[i].name);
  }
  return names;
}

std::optional<std::string> set_size(const std::string& size, const Lab& lab, Values& values) {
  const std::vector<std::string> parts = split(size, 'x');
  std::vector<std::string> axes;
  for (const std::size_t axis : lab.size) axes.push_back(lab.arguments[axis].name);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    int extent = 0;
    const std::string part = parts.size() == axes.size() ? parts[i] : "";
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), extent);
    if (error == std::errc::result_out_of_range)
      return fmt::format("{} is {} in `{}`, which does not fit in an int", axes[i], part, size);
    if (error != std::errc() || end != part.data() + part.size()) {
      return fmt::format("`{}` is not a size of {}; write {}, as in {}", size, lab.id, fmt::join(axes, " x "),
                         lab.size_name(Values(values.size(), 33)));
    }
    if (extent < lab.smallest_extent)
      return fmt::format("{} is {} in `{}`, but must be at least {}", axes[i], extent, size, lab.smallest_extent);
    values[lab.size[i]] = extent;
  }
  return std::nullopt;
}

std::optional<std::string> oversized_array(const Lab& lab, const Values& values) {
  for (const Argument& argument : lab.arguments) {
    if (element_count(argument, values) > INT32_MAX) {
      return fmt::format("at `{}`, {} would have 2^31 elements or more; use a smaller size", lab.size_name(values),
                         argument.name);
    }
  }
  return std::nullopt;
}

std::string default_case_name(const Lab& lab, const Values& values) {
  std::string name = lab.size_name(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_setting(lab, i) && lab.arguments[i].type == ElementType::int32)
      name += fmt::format(",{}={:.0f}", lab.arguments[i].name, values[i]);
  }
  return name;
}

bool is_beyond_simulator(const Lab& lab, const Case& c) {
  return lab.work_items(c.sim_values) > kMostSimulatedItems || lab.work_items(c.values) > kMostOracleItems;
}

Case single_case(const Lab& lab, const Rubric& rubric, const std::string& size, int steps,
                 const std::vector<std::string>& settings) {
  Case c{.group = "chosen"};
  for (std::size_t i = 0; i < lab.arguments.size(); ++i)
    c.values.push_back(lab.arguments[i].default_value.value_or(rubric.cases.at(0).sim_values[i]));
  if (const std::optional<std::string> mistake = set_size(size, lab, c.values)) throw SetupError(*mistake);
  apply_settings(lab, steps, settings, c.values);
  c.sim_values = c.values;
  c.name = default_case_name(lab, c.values);
  refuse_if_too_large(lab, rubric.limits, c);
  c.large = is_beyond_simulator(lab, c);
  return c;
}

}  // namespace gridmark
