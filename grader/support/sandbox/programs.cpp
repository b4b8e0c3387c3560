#include "support/sandbox/programs.h"

#include <glob.h>
#include <unistd.h>

#include "support/sandbox/process.h"
#include "support/text.h"

namespace gridmark {

std::vector<fs::path> folders_of(const std::string& search_path) {
  std::vector<fs::path> folders;
  for (const std::string& folder : split(search_path, ':')) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

fs::path find_program(const std::string& name, const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    if (access((folder / name).c_str(), X_OK) != 0 || fs::is_directory(folder / name)) continue;
    // A compiler cache would need a home of its own inside the sandbox.
    if (fs::canonical(folder / name).filename() != "ccache") return folder / name;
  }
  return {};
}

fs::path named_program(const fs::path& named, const std::string& usual_name, const std::vector<fs::path>& folders) {
  const fs::path place = fs::absolute(named);
  if (fs::is_directory(place)) return find_program(usual_name, {place, place / "bin"});
  return named.has_parent_path() ? find_program(place.filename(), {place.parent_path()}) : find_program(named, folders);
}

std::string output_of(std::vector<std::string> arguments) {
  return run_to_end({.arguments = std::move(arguments)}, std::chrono::seconds(60)).output;
}

std::vector<fs::path> files_matching(const fs::path& folder, const std::string& pattern) {
  std::string escaped;
  for (const char letter : folder.native()) escaped += letter == '/' ? std::string("/") : std::string{'\\', letter};
  glob_t found{};
  glob((fs::path(escaped) / pattern).c_str(), 0, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return files;
}

}  // namespace gridmark
