#include "course/similarity/fingerprint.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <string>

namespace gridmark {
namespace {

constexpr std::size_t kSequenceTokens = 12;

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80; }

/// Words that a student cannot rename.
bool is_fixed(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"if",     "else",   "for",       "while",    "do",       "return",  "break",  "continue", "switch", "int",
       "float",  "double", "void",      "bool",     "unsigned", "long",    "size_t", "auto",     "struct", "template",
       "sizeof", "dim3",   "threadIdx", "blockIdx", "blockDim", "gridDim", "define", "pragma"});
  return word.starts_with("__") || word.starts_with("cuda") || std::ranges::count(kWords, word) > 0;
}

/// Moves past the next token, comment or space, and returns what stands for it, or nothing.
std::string_view next_token(std::string_view& text) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
  };
  if (text.starts_with("//") || text.starts_with("#include")) return take(text.find('\n')).substr(0, 0);
  if (text.starts_with("/*")) return take(std::min(text.find("*/", 2), text.size()) + 2).substr(0, 0);
  if (text[0] == '"') return take(std::min(text.find_first_of("\"\n", 1), text.size()) + 1).substr(0, 1);
  const std::size_t letters = std::ranges::find_if_not(text, is_word_letter) - text.begin();
  const std::string_view token = take(std::max<std::size_t>(letters, 1));
  if (letters == 0)
    return std::isspace(static_cast<unsigned char>(token[0])) != 0 || token == "{" || token == "}" ? "" : token;
  return token == "const" ? "" : is_fixed(token) ? token : "name";
}

}  // namespace

Fingerprint fingerprint_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    if (const std::string_view token = next_token(source); !token.empty()) tokens.push_back(token);
  }
  Fingerprint hashes;
  for (std::size_t start = 0; start + kSequenceTokens <= tokens.size(); ++start) {
    std::string run;
    for (std::size_t i = 0; i < kSequenceTokens; ++i) (run += tokens[start + i]) += ' ';
    hashes.push_back(std::hash<std::string>()(run));
  }
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

}  // namespace gridmark
