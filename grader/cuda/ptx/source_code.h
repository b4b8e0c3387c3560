#pragma once

#include "cuda/ptx/access_path.h"

namespace gridmark::ptx {

/// One or more statements that follow each other in a file.
struct Statements {
  std::uint32_t file = 0, first_line = 0, last_line = 0;
  std::set<AccessPath> paths;

  bool cover(SourceLine at) const { return at.file == file && first_line <= at.line && at.line <= last_line; }
};

/// The C++ behind a module. PTX is the same for `tile[y][x]`, which must stay in its row, as for `(&tile[y][0])[x]`,
/// which need not, so only the text tells them apart.
class SourceCode {
 public:
  /// The arguments are those of `source_tokens`. `code` must outlive this.
  SourceCode(std::string_view code, const std::map<std::uint32_t, std::string>& files);

  /// The statements that touch a line, and any others on their lines. There are none in the toolkit's files.
  Statements around(SourceLine at) const;

 private:
  Statements touching(std::uint32_t file, std::uint32_t first_line, std::uint32_t last_line) const;

  std::vector<Statements> statements_;
  std::multimap<std::pair<std::uint32_t, std::uint32_t>, std::size_t> by_line_;  ///< by file and line
};

}  // namespace gridmark::ptx
