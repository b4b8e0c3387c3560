#pragma once

#include <map>
#include <set>
#include <string>

#include "evidence/finding.h"
#include "support/files.h"

namespace gridmark {

constexpr std::uintmax_t kLargestSourceBytes = 1 << 20;

/// A program's text, and the headers of its own that it includes.
struct Source {
  std::string name;  ///< what the file is called while it is compiled
  std::string text;
  std::map<fs::path, std::string> headers;  ///< by path from the file's folder

  bool operator==(const Source&) const = default;
};

/// Covers the text and the headers, but not the file's name.
std::string digest_of(const Source& source);

/// The headers that the source includes in quotes, from its own folder or below, but lacks. They may be the toolkit's.
std::set<fs::path> missing_headers(const Source& source);

/// The finding for a source that is past the limit of size.
Finding source_too_large();

/// Takes only headers that lie in the file's own folder or below it. Throws Stopped past the limit of size.
Source read_source(const fs::path& file, const std::string& name);

}  // namespace gridmark
