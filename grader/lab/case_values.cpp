#include "lab/case_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr double kMostSimulatedItems = 5e7;
constexpr double kMostOracleItems = 5e9;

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

}  // namespace gridmark
