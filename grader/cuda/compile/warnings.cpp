#include "cuda/compile/warnings.h"

#include <algorithm>
#include <tuple>

#include "cuda/compile/tool_lines.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostCompilerWarnings = 20;

}  // namespace

std::vector<CompilerWarning> compiler_warnings(const std::string& output, const Source& source) {
  const LineTable table = line_table_of(source);
  std::vector<CompilerWarning> warnings;
  for (const std::string& line : split(printable(output), '\n')) {
    const std::size_t mark = line.find(": warning"), colon = line.find(": ", std::min(mark, line.size()) + 1);
    // Indented lines quote the source.
    if (colon == std::string::npos || line.starts_with(' ') || warnings.size() == kMostCompilerWarnings) continue;
    const auto [file, number] = table.place_of(compiler_line(line.substr(0, mark), table));
    const CompilerWarning warning{number, line.substr(colon + 2, kLongestQuotedLine), file};
    if (number != 0 && std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  std::ranges::stable_sort(warnings, {},
                           [](const CompilerWarning& warning) { return std::tie(warning.file, warning.line); });
  return warnings;
}

}  // namespace gridmark
