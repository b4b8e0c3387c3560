#include "cuda/ptx/access_path.h"

#include <algorithm>

namespace gridmark::ptx {
namespace {

class PathReader {
 public:
  PathReader(SourceTokens tokens, const SourceConstants& constants)
      : tokens_(tokens), constants_(constants), partners_(tokens.size(), tokens.size()) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is_any({"(", "["})) open.push_back(at);
      if (!tokens[at].is_any({")", "]"}) || open.empty()) continue;
      partners_[partners_[at] = open.back()] = at;
      open.pop_back();
    }
  }

  std::set<AccessPath> read() const {
    std::set<AccessPath> paths;
    const std::size_t end = start_of_parameters();
    for (std::size_t at = 0; at < end; ++at) {
      if (token(at).is_any({"sizeof", "decltype", "alignof"}) && token(at + 1).text == "(") at = partners_[at + 1];
      // A name that is only compared or tested is no way into an array.
      if (token(at).is_name() && !token(at - 1).is_any({".", "->"}) && !token(at + 1).is_any({"::", "==", "!=", "?"}))
        paths.insert(path_at(at));
    }
    return paths;
  }

 private:
  /// There are empty tokens on both sides of the statement.
  SourceToken token(std::size_t at) const { return at < tokens_.size() ? tokens_[at] : SourceToken(); }

  bool is_operand_name(std::size_t at) const {
    return token(at).is_name() && !token(at).is_any({"return", "else", "do"});
  }

  /// If the statement is the head of a function or a lambda, its parameters are declarations and not accesses.
  std::size_t start_of_parameters() const {
    std::size_t last = tokens_.size() - 2;
    while (token(last).is_any({"const", "noexcept", "mutable"})) --last;
    const bool has_initialisers = std::ranges::count(tokens_, ":", &SourceToken::text) > 0;
    const bool is_head = token(tokens_.size() - 1).text == "{" && token(last).text == ")" && !has_initialisers;
    return is_head ? partners_[last] : tokens_.size();
  }

  /// Whether the token opens parentheses that only group, and are not those of a call or a named cast.
  bool groups(std::size_t at) const {
    if (token(at).text != "(" || is_operand_name(at - 1) || token(at - 1).text == "]") return false;
    return token(at - 1).text != ">" || !(token(at - 2).is_any({"*", "&", "&&", "]"}) || closes_named_cast(at - 1));
  }

  bool closes_named_cast(std::size_t at) const {
    while (token(at - 1).is_name() || token(at - 1).text == "::") --at;
    return token(at - 1).text == "<" && token(at - 2).text.ends_with("_cast");
  }

  /// Whether an `&` here is not surely a binary operator. A `)` before it may close a cast.
  bool takes_address(std::size_t at) const {
    if (token(at).text != "&" || is_operand_name(at - 1) || token(at - 1).is_number() || token(at - 1).text == "]")
      return false;
    return token(at - 1).text != ")" || !(token(at - 2).is_number() || token(at - 2).text == "]");
  }

  /// Whether what lies from `begin` to `end` may be used to reach its neighbours.
  bool escapes(std::size_t begin, std::size_t end) const {
    if (takes_address(begin - 1)) {
      // These functions access only the element that they are given.
      const std::string_view callee = token(begin - 3).text;
      return token(begin - 2).text != "(" || !token(end).is_any({",", ")"}) ||
             !(callee.starts_with("atomic") || callee == "__ldg");
    }
    const std::size_t before = token(begin - 1).text == "(" ? begin - 2 : begin - 1;
    if (token(before).is_any({")", ">"}) && token(before - 1).is_any({"&", "&&"})) return true;
    // The type of a cast to a reference may be hidden in a typedef, or end in an extent.
    return token(end).text == ")" && token(end + 1).is_any({"[", ".", "->"});
  }

  /// Adds the subscripts and members that start at `at`, and returns where they end.
  std::size_t add_steps(std::size_t at, AccessPath& path) const {
    for (;;) {
      if (token(at).text == "[" && partners_[at] < tokens_.size()) {
        path.steps.push_back(
            {AccessPath::kSubscript, constants_.value_of(tokens_.subspan(at + 1, partners_[at] - at - 1))});
        at = partners_[at] + 1;
      } else if (token(at).is_any({".", "->"})) {
        if (token(at).text == "->") path.steps.push_back({AccessPath::kDereference});
        path.steps.push_back({token(at + 1).text == "(" ? "" : token(at + 1).text});
        if (token(at + 2).text == "(") path.steps.back().text = AccessPath::kCall;
        at += 2;
      } else {
        return at;
      }
    }
  }

  AccessPath path_at(std::size_t name) const {
    AccessPath path{{{token(name).text}}};
    std::size_t begin = name, end = add_steps(name + 1, path);
    while (token(begin - 1).text == "::") begin -= is_operand_name(begin - 2) ? 2 : 1;
    while (token(end).text == ")") {
      const bool dereferences = token(begin - 1).text == "*";
      const std::size_t open = begin - (dereferences ? 2 : 1);
      if (!groups(open)) break;
      if (dereferences) path.steps.push_back({AccessPath::kDereference});
      begin = open;
      end = add_steps(end + 1, path);
    }
    // A subscript with a lambda in it is cut short, and is not understood.
    path.escapes = escapes(begin, end) || token(end).text == "[";
    return path;
  }

  SourceTokens tokens_;
  const SourceConstants& constants_;
  std::vector<std::size_t> partners_;  ///< for each bracket, the one that matches it
};

}  // namespace

std::set<AccessPath> access_paths(SourceTokens statement, const SourceConstants& constants) {
  return PathReader(statement, constants).read();
}

}  // namespace gridmark::ptx
