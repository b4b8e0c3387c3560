#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gridmark {

/// A regular expression for names and other short text. It keeps <regex>, which is slow to compile, in one file.
class Pattern {
 public:
  explicit Pattern(const char* expression);

  /// The whole text and then each group, if all of `text` matches. Text past 1,000 bytes never does.
  std::optional<std::vector<std::string>> match(const std::string& text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace gridmark
