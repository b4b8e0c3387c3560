#include "cuda/compile/preprocessed.h"

#include <cctype>
#include <fstream>

namespace gridmark {
namespace {

/// Macros can make a small source very long. What is past this is left out.
constexpr std::size_t kMostOwnBytes = 8 << 20;

bool is_line_marker(std::string_view line) {
  return line.size() > 2 && line.starts_with("# ") && std::isdigit(static_cast<unsigned char>(line[2])) != 0 &&
         line.find('"') < line.rfind('"');
}

}  // namespace

std::string own_lines(const fs::path& preprocessed, const fs::path& folder) {
  // Nearly all of the file's megabytes are NVIDIA's headers, so it is not held in memory.
  std::ifstream in(preprocessed);
  if (!in) throw_errno("cannot read " + preprocessed.string());
  std::string own, line;
  for (bool is_own = false; std::getline(in, line);) {
    if (own.size() + line.size() > kMostOwnBytes) break;
    if (!is_line_marker(line)) {
      if (is_own) own.append(line).append("\n");
      continue;
    }
    const std::size_t start = line.find('"') + 1;
    const fs::path file = line.substr(start, line.rfind('"') - start);
    is_own = file.is_relative() && !file.native().starts_with('<');
    if (is_own) own.append(line, 0, start).append((folder.filename() / file).lexically_normal()).append("\"\n");
  }
  return own;
}

}  // namespace gridmark
