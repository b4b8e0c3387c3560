#include "cuda/compile/entry_point.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.h"

namespace gridmark {

std::string entry_call(const EntryFunction& function) {
  std::vector<std::string> arguments;
  for (const std::string& type : function.parameter_types)
    arguments.push_back(fmt::format("*static_cast<{} const*>(gridmark_values[{}])", type, arguments.size()));
  const std::string target =
      function.return_type.empty()
          ? ""
          : fmt::format("**static_cast<{}* const*>(gridmark_values[{}]) = ", function.return_type, arguments.size());
  return fmt::format("{}{}({});", target, function.name, fmt::join(arguments, ", "));
}

std::string entry_caller(const EntryPoint& entry, const std::set<std::string>& missing) {
  const bool may_be_missing = entry.functions.size() > 1;
  std::string declarations = entry.declarations, calls;
  for (std::size_t number = 0; number < entry.functions.size(); ++number) {
    const EntryFunction& function = entry.functions[number];
    if (missing.contains(function.needed_name)) continue;
    declarations += fmt::format("{}{};\n", function.signature, may_be_missing ? " __attribute__((weak))" : "");
    calls += fmt::format("  if (gridmark_number == {}{}) {{ {} return true; }}\n", number,
                         may_be_missing ? " && " + function.name : "", entry_call(function));
  }
  return fmt::format(
      "{}extern \"C\" bool gridmark_enter(unsigned gridmark_number, const void* const* gridmark_values) {{\n{}  return "
      "false;\n}}\n",
      declarations, calls);
}

std::set<fs::path> included_preludes(const EntryPoint& entry, const Source& source) {
  if (entry.prelude.empty()) return {};
  std::set<fs::path> paths = missing_headers(source);
  for (const auto& header : source.headers) {
    const auto is_driver_in_header = [&](const EntryFunction& function) {
      return !function.needed_name.empty() && contains(header.second, function.name);
    };
    if (std::ranges::any_of(entry.functions, is_driver_in_header)) paths.insert(header.first);
  }
  std::erase_if(paths, [](const fs::path& path) { return path.filename() != kDriverFile; });
  return paths;
}

std::string prelude_check(const EntryPoint& entry) {
  std::string code = entry.declarations;
  for (const EntryFunction& function : entry.functions) {
    const std::string pointer =
        replaced(function.signature, " " + function.name + "(", " (*gridmark_" + function.name + ")(");
    if (!function.needed_name.empty()) code += fmt::format("{} = {};\n", pointer, function.name);
  }
  return code;
}

}  // namespace gridmark
