#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "cli/commands.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char* kStarterLab = "starter";
constexpr std::array kSchemas{"labs/lab.schema.json", "rubrics/rubric.schema.json"};
constexpr std::size_t kLongestName = 40;

void check_name(const std::string& name) {
  const auto allowed = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '-' || letter == '_';
  };
  if (name.empty() || name.size() > kLongestName || name[0] < 'a' || !std::ranges::all_of(name, allowed)) {
    throw SetupError(
        fmt::format("`{}` cannot name a lab: use up to {} small letters, digits and hyphens, starting with a letter",
                    name, kLongestName));
  }
}

/// Replaces a lab's id only in these contexts, since the id may also be an ordinary word or the name of the function.
std::string renamed(std::string text, const std::string& from, const std::string& to) {
  for (const char* mention : {"lab: {}\n", "lab: {}\r", "validate {}`", " {}.cu", "`{}.cu"}) {
    text = replaced(text, fmt::format(fmt::runtime(mention), from), fmt::format(fmt::runtime(mention), to));
  }
  return text;
}

/// In a course's folder, the second part of every path is the lab's id, with or without an extension.
fs::path renamed_path(const fs::path& place, const std::string& to) {
  fs::path path;
  for (auto part = place.begin(); part != place.end(); ++part) {
    const bool is_id = std::distance(place.begin(), part) == 1;
    path /= !is_id ? *part : std::next(part) == place.end() ? fs::path(to) += part->extension() : fs::path(to);
  }
  return path;
}

}  // namespace

ExitCode run_new_lab(const Context& context, const NewLabOptions& options) {
  const fs::path& course = context.installation.course;
  if (course.empty()) throw SetupError("add `--course DIR`, the folder for your own labs; it is made if it is new");
  check_name(options.name);
  Installation origin = context.installation;
  if (options.from.empty()) origin.course = origin.starter_course();
  const std::string from = origin.lab(options.from.empty() ? kStarterLab : options.from).id;

  std::map<fs::path, std::string> files;
  for (const auto& [place, file] : origin.files_of(from)) {
    const fs::path target = renamed_path(place, options.name);
    if (fs::exists(course / target))
      throw SetupError((course / target).string() + " exists already; nothing was written");
    files[target] = renamed(read_file(file), from, options.name);
  }
  for (const char* schema : kSchemas) files[schema] = read_file(origin.data() / schema);
  const fs::path shown = fs::proximate(course);
  for (const auto& [place, text] : files) {
    context.console.deliver(course / place, text);
    context.console.print(printable((shown / place).lexically_normal().string()) + "\n");
  }
  context.console.print(printable(fmt::format(
      "\nAfter each change, prove it with `gridmark validate {} --course {}`.\n", options.name, shown.string())));
  return ExitCode::done;
}

}  // namespace gridmark
