#include "course/intake/headers.h"

#include <algorithm>

#include "support/text.h"

namespace gridmark {
namespace {

/// The longest chain of misplaced headers, each included by the one before, that is followed.
constexpr int kMostRounds = 8;

/// Adds the file names in quotes or angle brackets on preprocessor lines, in lower case and without their folders.
void add_quoted_names(const std::string& text, std::set<std::string>& names) {
  for (const std::string& line : split(text, '\n')) {
    const std::size_t start = line.find_first_not_of(" \t\xef\xbb\xbf");
    const std::size_t end = line.find_first_of("\">", std::min(line.find_first_of("\"<"), line.size()) + 1);
    if (start == std::string::npos || line[start] != '#' || end == std::string::npos) continue;
    const std::size_t before = line.find_last_of("\"</\\", end - 1);
    names.insert(lower_case(line.substr(before + 1, end - before - 1)));
  }
}

}  // namespace

Source read_with_headers(const fs::path& folder, const fs::path& file, const std::vector<fs::path>& others,
                         const std::string& name) {
  std::multimap<std::string, fs::path> by_name;
  for (const fs::path& other : others) by_name.emplace(lower_case(other.filename()), other);
  Source source = read_source(folder / file, name);
  for (int round = 0; round < kMostRounds; ++round) {
    bool any = false;
    for (const fs::path& header : missing_headers(source)) {
      const std::string wanted = lower_case(header.filename());
      if (by_name.count(wanted) != 1) continue;
      const fs::path place = folder / file.parent_path() / header;
      // If the link cannot be made, the header stays missing and `header_left_out` reports it.
      std::error_code unfit;
      fs::create_directories(place.parent_path(), unfit);
      fs::create_hard_link(folder / by_name.find(wanted)->second, place, unfit);
      any = any || !unfit;
    }
    if (!any) break;
    source = read_source(folder / file, name);
  }
  return source;
}

std::string header_left_out(const Source& source, const std::set<std::string>& file_names) {
  std::set<std::string> quoted;
  add_quoted_names(source.text, quoted);
  for (const auto& [path, text] : source.headers) add_quoted_names(text, quoted);
  for (const auto& [path, text] : source.headers) quoted.erase(lower_case(path.filename()));
  quoted.erase(source.name);
  const auto found =
      std::ranges::find_if(file_names, [&](const std::string& name) { return quoted.contains(lower_case(name)); });
  return found == file_names.end() ? "" : *found;
}

}  // namespace gridmark
