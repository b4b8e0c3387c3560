#include "support/regex.h"

#include <regex>

namespace gridmark {
namespace {

/// std::regex recurses for each character, so longer text could overflow the stack.
constexpr std::size_t kLongestText = 1000;

}  // namespace

struct Regex::Compiled {
  std::regex expression;
};

Regex::Regex(const char* expression) : compiled_(std::make_shared<Compiled>(Compiled{std::regex(expression)})) {}

std::optional<std::vector<std::string>> Regex::match(const std::string& text) const {
  std::smatch groups;
  if (text.size() > kLongestText || !std::regex_match(text, groups, compiled_->expression)) return std::nullopt;
  return std::vector<std::string>(groups.begin(), groups.end());
}

}  // namespace gridmark
