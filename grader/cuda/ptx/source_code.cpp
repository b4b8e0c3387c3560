#include "cuda/ptx/source_code.h"

#include <algorithm>

namespace gridmark::ptx {
namespace {

constexpr std::size_t kMostStatementsTogether = 4096;

/// The length of the first statement. The head of an `if` or a loop counts as one, and so does each part of a `for`.
/// `open` says, for each bracket that is not yet closed, whether it is that of such a head.
std::size_t statement_length(SourceTokens tokens, std::vector<bool>& open) {
  SourceToken previous;
  for (std::size_t at = 0; at < tokens.size(); previous = tokens[at++]) {
    const SourceToken& token = tokens[at];
    if (token.at.file != tokens[0].at.file) return at;
    // Within brackets, braces are those of a list unless they start a lambda's body.
    if (token.text == ";" || (token.is_any({"{", "}"}) && open.empty()) || (token.text == "{" && previous.text == ")"))
      return at + 1;
    if (token.is_any({"(", "["})) open.push_back(previous.is_any({"if", "constexpr", "for", "while", "switch"}));
    if (!token.is_any({")", "]"}) || open.empty()) continue;
    const bool ends_head = open.back();
    open.pop_back();
    if (ends_head) return at + 1;
  }
  return tokens.size();
}

}  // namespace

SourceCode::SourceCode(std::string_view code, const std::map<std::uint32_t, std::string>& files) {
  const std::vector<SourceToken> tokens = source_tokens(code, files);
  SourceConstants constants;
  std::vector<bool> open;
  for (SourceTokens rest = tokens; !rest.empty();) {
    const SourceTokens statement = rest.first(statement_length(rest, open));
    rest = rest.subspan(statement.size());
    std::set<std::uint32_t> lines;
    for (const SourceToken& token : statement) lines.insert(token.at.line);
    const std::uint32_t file = statement[0].at.file;
    for (const std::uint32_t line : lines) by_line_.emplace(std::pair(file, line), statements_.size());
    statements_.push_back({file, *lines.begin(), *lines.rbegin(), access_paths(statement, constants)});
    constants.declare(statement);
  }
}

Statements SourceCode::touching(std::uint32_t file, std::uint32_t first_line, std::uint32_t last_line) const {
  Statements all{file, first_line, last_line, {}};
  std::set<std::size_t> found;
  const auto end = by_line_.upper_bound({file, last_line});
  for (auto entry = by_line_.lower_bound({file, first_line}); entry != end; ++entry) {
    if (!found.insert(entry->second).second) continue;
    if (found.size() > kMostStatementsTogether) return {file, first_line, last_line, {}};
    const Statements& statement = statements_[entry->second];
    all.first_line = std::min(all.first_line, statement.first_line);
    all.last_line = std::max(all.last_line, statement.last_line);
    all.paths.insert(statement.paths.begin(), statement.paths.end());
  }
  return all;
}

Statements SourceCode::around(SourceLine at) const {
  Statements own = touching(at.file, at.line, at.line);
  if (own.first_line != own.last_line) own.paths = touching(at.file, own.first_line, own.last_line).paths;
  return own;
}

}  // namespace gridmark::ptx
