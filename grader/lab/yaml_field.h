#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/enum_names.h"
#include "support/files.h"

namespace YAML {
class Node;
}

namespace gridmark {

/// A value in a YAML file that people edit. Every mistake is a SetupError that names the file, the line and the fix.
class YamlField {
 public:
  static YamlField load(const fs::path& file);

  /// Checks that this is a mapping that has only known keys, and none of them twice.
  void check_keys(const std::vector<std::string>& known) const;
  std::optional<YamlField> find(const std::string& key) const;
  YamlField operator[](const std::string& key) const;
  /// A single value counts as a list of one.
  std::vector<YamlField> items() const;
  /// The keys of a mapping. An empty value counts as one with no keys.
  std::vector<YamlField> keys() const;
  bool is_empty() const;
  bool is_mapping() const;
  bool is_single() const;
  bool is_number() const;

  std::string text() const;
  double number(double lowest, double highest) const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  std::size_t index_in(const std::vector<std::string>& choices) const;
  template <NamedEnum E>
  E choice() const {
    return static_cast<E>(index_in(all_names<E>()));
  }

  /// False if the key is absent.
  bool flag(const std::string& key) const;
  std::string text_or(const std::string& key, const std::string& otherwise) const;

  [[noreturn]] void fail(const std::string& what) const;

 private:
  YamlField(const YAML::Node& node, fs::path file, std::string name, int line);

  std::shared_ptr<const YAML::Node> node_;
  fs::path file_;
  std::string name_;
  int line_;
};

}  // namespace gridmark
