#include "lab/yaml_field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/errors.h"

namespace gridmark {

Field::Field(const YAML::Node& node, fs::path file, std::string name, int line)
    : node_(std::make_shared<YAML::Node>(node)), file_(std::move(file)), name_(std::move(name)), line_(line) {}

Field Field::load(const fs::path& file) {
  try {
    return {YAML::Load(read_file(file)), file, "the file", 1};
  } catch (const YAML::Exception& error) {
    throw SetupError(fmt::format("{}:{}: this is not valid YAML ({}); check the brackets, and indent with spaces",
                                 file.string(), error.mark.line + 1, error.msg));
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

void Field::fail(const std::string& what) const {
  throw SetupError(fmt::format("{}:{}: {}", file_.string(), line_, what));
}

const Field& Field::with_keys(const std::vector<std::string>& known) const {
  if (!node_->IsMap()) fail(fmt::format("{} must hold `key: value` pairs, from {}", name_, fmt::join(known, ", ")));
  std::set<std::string> seen;
  for (const auto& entry : *node_) {
    const Field key(entry.first, file_, "a key", entry.first.Mark().line + 1);
    const std::string name = key.text();
    if (std::ranges::count(known, name) == 0)
      key.fail(fmt::format("unknown key `{}`{}", name, suggestion(name, known)));
    if (!seen.insert(name).second) key.fail(fmt::format("`{}` is given twice; remove one", name));
  }
  return *this;
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!node_->IsMap()) fail(name_ + " must hold `key: value` pairs");
  for (const auto& entry : *node_) {
    if (entry.first.Scalar() == key) return Field(entry.second, file_, "`" + key + "`", entry.first.Mark().line + 1);
  }
  return std::nullopt;
}

Field Field::operator[](const std::string& key) const {
  if (auto field = find(key)) return *field;
  fail(fmt::format("{} has no `{}`; add it", name_, key));
}

std::vector<Field> Field::items() const {
  if (node_->IsNull() || (node_->IsSequence() && node_->size() == 0))
    fail(name_ + " is empty; give it at least one entry");
  if (!node_->IsSequence()) return {*this};
  std::vector<Field> fields;
  for (const auto& item : *node_) fields.push_back(Field(item, file_, "this entry of " + name_, item.Mark().line + 1));
  return fields;
}

std::string Field::text() const {
  if (!node_->IsScalar()) fail(name_ + " must be a single value");
  return node_->Scalar();
}

double Field::number(double lowest, double highest) const {
  double value = 0;
  if (!YAML::convert<double>::decode(*node_, value) || !std::isfinite(value)) {
    fail(fmt::format("{} must be a number such as 12 or 0.5, not `{}`", name_, text()));
  }
  if (value < lowest || value > highest)
    fail(fmt::format("{} is {}, but must be from {} to {}", name_, text(), lowest, highest));
  return value;
}

std::int64_t Field::integer(std::int64_t lowest, std::int64_t highest) const {
  const double value = number(static_cast<double>(lowest), static_cast<double>(highest));
  if (value != std::floor(value)) fail(fmt::format("{} must be a whole number, not `{}`", name_, text()));
  return static_cast<std::int64_t>(value);
}

bool Field::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(*node_, value))
    fail(fmt::format("{} must be true or false, not `{}`", name_, text()));
  return value;
}

std::size_t Field::index_in(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) fail(fmt::format("{} cannot be `{}`{}", name_, text(), suggestion(text(), choices)));
  return found - choices.begin();
}

bool Field::flag(const std::string& key) const {
  const auto field = find(key);
  return field && field->flag();
}

std::string Field::text_or(const std::string& key, const std::string& otherwise) const {
  const auto field = find(key);
  return field ? field->text() : otherwise;
}

}  // namespace gridmark
