#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gridmark {

/// A regular expression for names and other short text. It keeps <regex>, which is slow to compile, in one file.
class Regex {
 public:
  explicit Regex(const char* expression);

  /// If all of `text` matches, returns the text and then each group. Text of more than 1,000 bytes never matches.
  std::optional<std::vector<std::string>> match(const std::string& text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace gridmark
