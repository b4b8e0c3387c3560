#include "cuda/compile/source.h"

#include "evidence/finding_log.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string read_within(const fs::path& file, std::uintmax_t& budget) {
  const std::uintmax_t size = fs::file_size(file);
  if (size > budget) throw Stopped(source_too_large());
  budget -= size;
  return read_file(file);
}

bool is_inside(const fs::path& relative) {
  return !relative.empty() && relative.is_relative() && *relative.begin() != "..";
}

/// The paths that a text includes in quotes. `from` is the text's own folder.
std::vector<fs::path> included_by(const std::string& text, const fs::path& from) {
  std::vector<fs::path> headers;
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> parts = split(line, '"');
    if (parts.size() >= 3 && contains(parts[0], "#") && contains(parts[0], "include"))
      headers.push_back((from / parts[1]).lexically_normal());
  }
  return headers;
}

void add_headers(const fs::path& root, const fs::path& from, const std::string& text, Source& source,
                 std::uintmax_t& budget) {
  for (const fs::path& header : included_by(text, from)) {
    std::error_code unusable;
    if (!is_inside(header) || header == source.name || source.headers.contains(header) ||
        !fs::is_regular_file(root / header, unusable))
      continue;
    // A link must not bring in a file from elsewhere.
    if (!is_inside(fs::relative(root / header, root))) continue;
    const std::string& content = source.headers[header] = read_within(root / header, budget);
    add_headers(root, header.parent_path(), content, source, budget);
  }
}

}  // namespace

std::string digest_of(const Source& source) {
  std::vector<std::string_view> parts{source.text};
  for (const auto& [path, text] : source.headers) parts.insert(parts.end(), {path.native(), text});
  return digest(parts);
}

std::set<fs::path> missing_headers(const Source& source) {
  std::set<fs::path> missing;
  const auto add = [&](const std::string& text, const fs::path& from) {
    for (const fs::path& header : included_by(text, from)) {
      if (is_inside(header) && header != source.name && !source.headers.contains(header)) missing.insert(header);
    }
  };
  add(source.text, {});
  for (const auto& [path, text] : source.headers) add(text, path.parent_path());
  return missing;
}

Finding source_too_large() {
  return {.kind = FindingKind::resource_limit,
          .message = "the source, with its own headers, is larger than the limit of 1 MB",
          .help = "hand in source code only"};
}

Source read_source(const fs::path& file, const std::string& name) {
  std::uintmax_t budget = kLargestSourceBytes;
  Source source{name, read_within(file, budget), {}};
  add_headers(fs::absolute(file).parent_path(), {}, source.text, source, budget);
  return source;
}

}  // namespace gridmark
