#include "lab/function.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gridmark {

std::string Function::called_signature() const {
  std::vector<std::string> parameters;
  for (const Argument& a : arguments) {
    if (a.memory == Memory::returned) continue;
    parameters.push_back(
        fmt::format("{}{}{} {}", a.role == Role::input ? "const " : "", a.type_name, a.is_array() ? "*" : "", a.name));
  }
  return fmt::format("{}{} {}({})", has_c_linkage ? "extern \"C\" " : "",
                     return_value() != nullptr ? return_value()->type_name : "void", driver ? driver->name : name,
                     fmt::join(parameters, ", "));
}

const Argument* Function::return_value() const {
  return arguments.back().memory == Memory::returned ? &arguments.back() : nullptr;
}

const Argument& Function::first_result() const { return *std::ranges::find_if(arguments, &Argument::is_result); }

std::string Function::size_name(const Values& values) const {
  std::string text;
  for (const std::size_t axis : size) text += fmt::format("{}{:.0f}", text.empty() ? "" : "x", values[axis]);
  return text;
}

double Function::work_items(const Values& values) const {
  double count = 1;
  for (const Expression& factor : work_factors) count *= factor.at(values);
  return count;
}

std::uint64_t Function::array_bytes(const Values& values) const {
  std::uint64_t bytes = 0;
  for (const Argument& argument : arguments) bytes += element_count(argument, values) * bytes_of(argument.type);
  return bytes;
}

std::optional<std::size_t> Function::find_argument(const std::string& argument) const {
  const auto found = std::ranges::find(arguments, argument, &Argument::name);
  return found == arguments.end() ? std::nullopt : std::optional<std::size_t>(found - arguments.begin());
}

std::vector<std::string> Function::start_names() const {
  std::vector<std::string> names;
  names.reserve(starts.size());
  for (const auto& [start, fillings] : starts) names.push_back(start);
  return names;
}

std::vector<Argument> Function::arguments_for(const std::string& start) const {
  std::vector<Argument> filled = arguments;
  if (is_oracles_start(start)) {
    for (Argument& argument : filled) argument.filling = {Filling::Origin::named_start};
  } else if (!start.empty()) {
    for (const auto& [argument, filling] : starts.at(start)) filled[argument].filling = filling;
  }
  return filled;
}

}  // namespace gridmark
