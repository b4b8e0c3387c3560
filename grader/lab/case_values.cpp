#include "lab/case_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "lab/type_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr double kMostSimulatedItems = 5e7;
constexpr double kMostOracleItems = 5e9;

/// No card finishes this many within a case's time limit.
constexpr double kMostWorkItems = 1e14;
constexpr double kLargestSetting = 1e30;

std::size_t setting_named(const Lab& lab, const Function& function, const std::string& name) {
  if (const auto index = function.find_argument(name); index && is_setting(function, *index)) return *index;
  const std::vector<std::string> names = setting_names(function);
  if (names.empty()) throw SetupError(lab.id + " has no numbers to set besides its size; leave out --set");
  throw SetupError(fmt::format("--set cannot set `{}` in {}{}", name, lab.id, suggestion(name, names)));
}

double setting_value(const Function& function, std::size_t index, const std::string& text) {
  const Argument& argument = function.arguments[index];
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(std::fabs(value) <= kLargestSetting)) {
    throw SetupError(fmt::format("{} must be a number such as 12 or 0.5, between -{} and {}, not `{}`", argument.name,
                                 kLargestSetting, kLargestSetting, text));
  }
  const auto [lowest, highest] = setting_limits(function, index);
  if (is_integer(argument.type) && (value != std::floor(value) || value < lowest || value > highest))
    throw SetupError(
        fmt::format("{} must be a whole number from {} to {}, not `{}`", argument.name, lowest, highest, text));
  return value;
}

void apply_settings(const Lab& lab, int steps, const std::vector<std::string>& settings, Case& c) {
  const Function& function = function_of(lab, c);
  std::vector<std::size_t> given;
  if (steps != 0) {
    if (!function.steps || !is_setting(function, *function.steps))
      throw SetupError(lab.id + " takes no steps; leave out --steps");
    c.values[given.emplace_back(*function.steps)] = steps;
  }
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw SetupError(fmt::format("--set takes NAME=VALUE, not `{}`", setting));
    const std::size_t index = setting_named(lab, function, setting.substr(0, equals));
    if (std::ranges::count(given, index) > 0)
      throw SetupError(function.arguments[index].name + " is given twice; remove one");
    c.values[given.emplace_back(index)] = setting_value(function, index, setting.substr(equals + 1));
  }
}

void refuse_if_too_large(const Function& function, const Limits& limits, const Case& c) {
  const std::uint64_t bytes = function.array_bytes(c.values);
  if (bytes > limits.device_memory_mb << 20) {
    throw SetupError(fmt::format("at `{}`, the arrays take {} MB, and the rubric allows {} MB; use a smaller size",
                                 function.size_name(c.values), (bytes + (1 << 20) - 1) >> 20, limits.device_memory_mb));
  }
  if (function.work_items(c.values) > kMostWorkItems)
    throw SetupError(fmt::format("`{}` is too much work even for a GPU; ask for less", c.name));
}

std::optional<std::string> scalar_mistake(const Argument& scalar, double given, const Values& values) {
  const double value = scalar.derived ? scalar.derived->at(values) : given;
  auto [low, high] = limits_of(scalar.type);
  if (scalar.range) {
    low = std::max(low, scalar.range->low.at(values));
    high = std::min(high, scalar.range->high.at(values));
  }
  if (value >= low && value <= high) return std::nullopt;
  return fmt::format("{} is {}, but must be from {} to {}", scalar.name, value, low, high);
}

std::optional<std::string> array_mistake(const Argument& array, const Values& values) {
  const std::uint64_t count = element_count(array, values);
  if (count == 0) return array.name + " would have an extent below 1";
  if (count > INT32_MAX) return array.name + " would have 2^31 elements or more; use a smaller size";
  const Filling& filling = array.filling;
  if (filling.origin == Filling::Origin::file) {
    const std::size_t held = filling.read_file()->size();
    if (filling.repeats || held == count) return std::nullopt;
    return fmt::format("{} has {}, but its file has {}; only a file with `repeat: true` serves other sizes", array.name,
                       counted(count, "element"), held);
  }
  const auto [lowest, highest] = limits_of(array.type);
  const double low = filling.range.low.at(values), high = filling.range.high.at(values);
  if (low >= lowest && low <= high && high <= highest) return std::nullopt;
  return fmt::format("the range of {} is from {} to {}, but must ascend within {} and {}", array.name, low, high,
                     lowest, highest);
}

/// Takes the function's name off the front of a size.
std::size_t take_function(const Lab& lab, std::string& size) {
  const std::vector<std::string> names = lab.function_names();
  const std::size_t colon = size.find(':');
  if (colon == std::string::npos && names.size() == 1) return 0;
  if (colon == std::string::npos)
    throw SetupError(fmt::format("{} has the functions {}; name one, as in --size {}:{}", lab.id,
                                 fmt::join(names, ", "), names[0], size));
  const std::string name = size.substr(0, colon);
  size.erase(0, colon + 1);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw SetupError(fmt::format("{} has no function `{}`{}", lab.id, name, suggestion(name, names)));
  return found - names.begin();
}

std::string function_prefix(const Lab& lab, const Case& c) {
  return lab.functions.size() > 1 ? function_of(lab, c).name + ":" : "";
}

}  // namespace

bool is_setting(const Function& function, std::size_t index) {
  return function.arguments[index].is_given() && std::ranges::count(function.size, index) == 0;
}

std::vector<std::string> setting_names(const Function& function) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < function.arguments.size(); ++i) {
    if (is_setting(function, i)) names.push_back(function.arguments[i].name);
  }
  return names;
}

std::pair<double, double> setting_limits(const Function& function, std::size_t index) {
  const auto [lowest, highest] = limits_of(function.arguments[index].type);
  return {index == function.steps ? 1 : std::max(lowest, -kLargestSetting), std::min(highest, kLargestSetting)};
}

std::optional<std::string> set_size(const std::string& size, const Function& function, Values& values) {
  const std::vector<std::string> parts = split(size, 'x');
  std::vector<std::string> axes;
  for (const std::size_t axis : function.size) axes.push_back(function.arguments[axis].name);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    int extent = 0;
    const std::string part = parts.size() == axes.size() ? parts[i] : "";
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), extent);
    if (error == std::errc::result_out_of_range)
      return fmt::format("{} is {} in `{}`, which does not fit in an int", axes[i], part, size);
    if (error != std::errc() || end != part.data() + part.size()) {
      return fmt::format("`{}` is not a size of {}; write {}, as in {}", size, function.name, fmt::join(axes, " x "),
                         function.size_name(Values(values.size(), 33)));
    }
    if (extent < function.smallest_extent)
      return fmt::format("{} is {} in `{}`, but must be at least {}", axes[i], extent, size, function.smallest_extent);
    values[function.size[i]] = extent;
  }
  return std::nullopt;
}

std::optional<std::string> mistake_in(const Function& function, const Values& values, const std::string& start) {
  const std::vector<Argument> arguments = function.arguments_for(start);
  std::optional<std::string> mistake;
  for (std::size_t i = 0; i < arguments.size() && !mistake; ++i) {
    if (!arguments[i].is_array()) mistake = scalar_mistake(arguments[i], values[i], values);
  }
  for (std::size_t i = 0; i < arguments.size() && !mistake; ++i) {
    if (arguments[i].is_array()) mistake = array_mistake(arguments[i], values);
  }
  if (!mistake && !(function.work_items(values) >= 1)) mistake = "the product of the lab's `points` is below 1";
  return mistake ? fmt::format("at `{}`, {}", function.size_name(values), *mistake) : mistake;
}

std::string default_case_name(const Lab& lab, const Case& c, const Values& values) {
  const Function& function = function_of(lab, c);
  std::string name = function_prefix(lab, c) + function.size_name(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_setting(function, i) && is_integer(function.arguments[i].type))
      name += fmt::format(",{}={:.0f}", function.arguments[i].name, values[i]);
  }
  return function.starts.contains(c.start) ? name + "," + c.start : name;
}

std::string size_like(const Lab& lab, const Case& c, const std::string& extents) {
  return (contains(extents, ":") ? "" : function_prefix(lab, c)) + extents +
         (contains(extents, ",") ? "" : "," + c.start);
}

bool is_beyond_simulator(const Lab& lab, const Case& c) {
  const Function& function = function_of(lab, c);
  return function.work_items(c.sim_values) > kMostSimulatedItems || function.work_items(c.values) > kMostOracleItems;
}

Case single_case(const Lab& lab, const Rubric& rubric, const std::string& size, int steps,
                 const std::vector<std::string>& settings) {
  std::string extents = size;
  Case c{.group = "chosen", .function = take_function(lab, extents)};
  const Function& function = function_of(lab, c);
  std::vector<Case> known = rubric.cases;
  std::erase_if(known, [&](const Case& other) { return other.function != c.function; });
  if (known.empty()) throw SetupError("the rubric has no case of " + function.name);
  if (std::ranges::count(known, "", &Case::start) == 0) c.start = known[0].start;
  std::vector<std::string> all_settings = settings;
  if (const std::size_t comma = extents.find(','); comma != std::string::npos) {
    if (extents.back() == ',') c.start.clear();
    for (const std::string& part : split(extents.substr(comma + 1), ','))
      (contains(part, "=") ? all_settings.emplace_back() : c.start) = part;
    extents.resize(comma);
  }
  for (std::size_t i = 0; i < function.arguments.size(); ++i)
    c.values.push_back(function.arguments[i].default_value.value_or(known[0].sim_values[i]));
  if (const std::optional<std::string> mistake = set_size(extents, function, c.values)) throw SetupError(*mistake);
  apply_settings(lab, steps, all_settings, c);
  if (const std::optional<std::string> mistake = mistake_in(function, c.values, c.start)) throw SetupError(*mistake);
  c.sim_values = c.values;
  c.name = default_case_name(lab, c, c.values);
  refuse_if_too_large(function, rubric.limits, c);
  c.large = is_beyond_simulator(lab, c);
  return c;
}

}  // namespace gridmark
