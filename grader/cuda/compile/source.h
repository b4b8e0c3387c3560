#pragma once

#include <map>
#include <set>
#include <string>

#include "evidence/finding.h"
#include "support/files.h"

namespace gridmark {

constexpr std::uintmax_t kLargestSourceBytes = 1 << 20;

/// A submission's text, and the headers of its own that it includes.
struct Source {
  std::string name;  ///< what the file is called while it is compiled
  std::string text;
  std::map<fs::path, std::string> headers;  ///< by path from the file's folder

  bool operator==(const Source&) const = default;
};

/// Of its text and its headers, but not its name.
std::string digest_of(const Source& source);

/// Those that it includes in quotes from its own folder or below, and does not have. They may be the toolkit's.
std::set<fs::path> missing_headers(const Source& source);

/// What is said of a submission past the limit of size.
Finding source_too_large();

/// Takes only headers that lie in the file's own folder or below it. Throws Stopped past the limit of size.
Source read_source(const fs::path& file, const std::string& name);

}  // namespace gridmark
