#include "lab/yaml_field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

YamlField::YamlField(const YAML::Node& node, fs::path file, std::string name, int line)
    : node_(std::make_shared<YAML::Node>(node)), file_(std::move(file)), name_(std::move(name)), line_(line) {}

YamlField YamlField::load(const fs::path& file) {
  try {
    return {YAML::Load(read_file(file)), file, "the file", 1};
  } catch (const YAML::Exception& error) {
    throw SetupError(fmt::format("{}:{}: this is not valid YAML ({}); check the brackets, and indent with spaces",
                                 file.string(), error.mark.line + 1, error.msg));
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

void YamlField::fail(const std::string& what) const {
  throw SetupError(fmt::format("{}:{}: {}", file_.string(), line_, what));
}

void YamlField::check_keys(const std::vector<std::string>& known) const {
  if (!node_->IsMap()) fail(fmt::format("{} must hold `key: value` pairs, from {}", name_, fmt::join(known, ", ")));
  for (const YamlField& key : keys()) {
    const std::string name = key.text();
    if (name.ends_with(')')) key.fail("inside { }, an expression with a comma needs quotes");
    if (std::ranges::count(known, name) == 0)
      key.fail(fmt::format("unknown key `{}`{}", name, suggestion(name, known)));
  }
}

std::optional<YamlField> YamlField::find(const std::string& key) const {
  if (!node_->IsMap()) fail(name_ + " must hold `key: value` pairs");
  for (const auto& entry : *node_) {
    if (entry.first.Scalar() == key)
      return YamlField(entry.second, file_, "`" + key + "`", entry.first.Mark().line + 1);
  }
  return std::nullopt;
}

YamlField YamlField::operator[](const std::string& key) const {
  if (auto field = find(key)) return *field;
  fail(fmt::format("{} has no `{}`; add it", name_, key));
}

std::vector<YamlField> YamlField::items() const {
  if (is_empty()) fail(name_ + " is empty; give it at least one entry");
  if (!node_->IsSequence()) return {*this};
  std::vector<YamlField> fields;
  for (const auto& item : *node_)
    fields.push_back(YamlField(item, file_, "this entry of " + name_, item.Mark().line + 1));
  return fields;
}

std::vector<YamlField> YamlField::keys() const {
  if (!node_->IsMap() && !node_->IsNull()) fail(name_ + " must hold `key: value` pairs");
  std::vector<YamlField> fields;
  std::set<std::string> seen;
  for (const auto& entry : *node_) {
    const YamlField& key = fields.emplace_back(YamlField(entry.first, file_, "a key", entry.first.Mark().line + 1));
    if (!seen.insert(key.text()).second) key.fail(fmt::format("`{}` is given twice; remove one", key.text()));
  }
  return fields;
}

bool YamlField::is_empty() const { return node_->IsNull() || (node_->IsSequence() && node_->size() == 0); }

bool YamlField::is_mapping() const { return node_->IsMap(); }
bool YamlField::is_single() const { return node_->IsScalar(); }

bool YamlField::is_number() const {
  double value = 0;
  return YAML::convert<double>::decode(*node_, value);
}

std::string YamlField::text() const {
  if (!node_->IsScalar()) fail(name_ + " must be a single value");
  return node_->Scalar();
}

double YamlField::number(double lowest, double highest) const {
  double value = 0;
  if (!YAML::convert<double>::decode(*node_, value) || !std::isfinite(value)) {
    fail(fmt::format("{} must be a number such as 12 or 0.5, not `{}`", name_, text()));
  }
  if (value < lowest || value > highest)
    fail(fmt::format("{} is {}, but must be from {} to {}", name_, text(), lowest, highest));
  return value;
}

std::int64_t YamlField::integer(std::int64_t lowest, std::int64_t highest) const {
  const double value = number(static_cast<double>(lowest), static_cast<double>(highest));
  if (value != std::floor(value)) fail(fmt::format("{} must be a whole number, not `{}`", name_, text()));
  return static_cast<std::int64_t>(value);
}

std::size_t YamlField::index_in(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) fail(fmt::format("{} cannot be `{}`{}", name_, text(), suggestion(text(), choices)));
  return found - choices.begin();
}

bool YamlField::flag(const std::string& key) const {
  const auto field = find(key);
  bool value = false;
  if (field && !YAML::convert<bool>::decode(*field->node_, value))
    field->fail(fmt::format("{} must be true or false, not `{}`", field->name_, field->text()));
  return value;
}

std::string YamlField::text_or(const std::string& key, const std::string& otherwise) const {
  const auto field = find(key);
  return field ? field->text() : otherwise;
}

}  // namespace gridmark
