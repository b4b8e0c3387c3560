#include "lab/argument_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "lab/data_file.h"
#include "lab/expression_reader.h"
#include "lab/type_names.h"
#include "support/errors.h"

namespace gridmark {
namespace {

constexpr double kUsualCommonShare = 0.9;

bool is_short_float(ElementType type) { return !is_integer(type) && bytes_of(type) == 2; }

double least_normal(ElementType type) {
  if (is_integer(type)) return 0;
  return type == ElementType::float16 ? 0x1p-14 : type == ElementType::float64 ? 0x1p-1022 : 0x1p-126;
}

void read_type(const YamlField& field, Argument& argument) {
  std::vector<std::string> names;
  for (const TypeName& name : type_names()) names.emplace_back(name.in_yaml);
  const TypeName& chosen = type_names()[field.index_in(names)];
  argument.type = chosen.type;
  argument.type_name = chosen.in_cpp;
}

void refuse_keys(const YamlField& field, std::initializer_list<const char*> keys, const char* owner) {
  for (const char* key : keys) {
    if (const auto given = field.find(key))
      given->fail(fmt::format("only {} has `{}`; remove it, or change the `role`", owner, key));
  }
}

bool is_one_value(const YamlField& shape) {
  return shape.is_empty() ||
         std::ranges::all_of(shape.items(), [](const YamlField& extent) { return extent.text() == "1"; });
}

/// Reads all of an argument that does not name another.
Argument read_declaration(const YamlField& field) {
  field.check_keys({"name", "type", "role", "shape", "default", "value", "range", "memory", "values", "compare",
                    "count", "absolute", "relative"});
  Argument argument{read_identifier(field["name"])};
  if (argument.name == kReturnValue) field["name"].fail("a return value goes under the key `returns`");
  read_type(field["type"], argument);
  if (const auto role = field.find("role")) argument.role = role->choice<Role>();
  if (!argument.is_result())
    refuse_keys(field, {"compare", "count", "absolute", "relative"}, "an `output` or `inout` array");
  if (!argument.is_filled()) refuse_keys(field, {"values"}, "an `input` or `inout` array");
  if (argument.is_array()) {
    refuse_keys(field, {"value", "range"}, "a scalar");
    if (const auto memory = field.find("memory"))
      argument.memory = static_cast<Memory>(memory->index_in({"device", "host", "pinned"}));
    return argument;
  }
  refuse_keys(field, {"memory"}, "an array");
  if (const auto shape = field.find("shape"); shape && !is_one_value(*shape)) refuse_keys(field, {"shape"}, "an array");
  if (is_short_float(argument.type)) field["type"].fail("only an array can have this type; make the scalar a float");
  if (const auto given = field.find("default")) {
    const auto [lowest, highest] = limits_of(argument.type);
    argument.default_value = given->number(lowest, highest);
  }
  return argument;
}

Range read_range(const YamlField& field, ElementType type, const std::vector<Argument>& arguments) {
  const std::vector<YamlField> ends = field.items();
  if (ends.size() != 2) field.fail("a range is two numbers, as in [0, 100]; an expression with a comma needs quotes");
  if (is_integer(type)) return {read_expression(ends[0], arguments), read_expression(ends[1], arguments)};
  const auto [lowest, highest] = limits_of(type);
  const double low = ends[0].number(lowest, highest);
  return {low, ends[1].number(low, highest)};
}

Matching read_matching(const YamlField& field, ElementType type, const std::vector<Argument>& arguments) {
  Matching matching;
  if (const auto method = field.find("compare")) matching.method = method->choice<Matching::Method>();
  if (const auto absolute = field.find("absolute")) matching.slack.absolute = absolute->number(0, 1e300);
  if (const auto relative = field.find("relative")) matching.slack.relative = relative->number(0, 0.5);
  // No solution can keep a relative error where its type underflows.
  if (matching.slack.relative > 0) matching.slack.absolute = std::max(matching.slack.absolute, least_normal(type));
  if (const auto count = field.find("count")) {
    std::vector<std::string> names(arguments.size());
    std::ranges::transform(arguments, names.begin(), &Argument::name);
    matching.count = count->index_in(names);
    const Argument& counter = arguments[*matching.count];
    const bool is_single = std::ranges::all_of(counter.shape, [](const Expression& extent) {
      return extent.terms.size() == 1 && extent.terms[0].constant == 1;
    });
    if (!counter.is_result() || !is_integer(counter.type) || !is_single)
      count->fail("a count is an integer result of `shape: [1]`, or `return`");
  }
  return matching;
}

/// Students get the lab's folder, and not the solutions'. So a file may be missing, until a case needs it.
Filling file_filling(const YamlField& field, bool is_text, ElementType type, Lab& lab) {
  const fs::path name = fs::path(field.text()).lexically_normal();
  if (name.empty() || name.is_absolute() || *name.begin() == "..")
    field.fail("give a path that stays within the lab's folder");
  fs::path file = lab.folder / name;
  if (!fs::is_regular_file(file)) file = lab.folder.parent_path().parent_path() / "reference" / lab.id / name;
  if (fs::is_regular_file(file)) lab.data_files.insert(file);
  const std::shared_future contents = std::async(std::launch::deferred, [=, id = lab.id] {
    if (!fs::is_regular_file(file))
      field.fail(fmt::format("there is no file `{0}` in labs/{1} or in reference/{1}", name.string(), id));
    return std::make_shared<const Array>(is_text ? read_numbers(file, type) : read_elements(file, type));
  });
  return {.origin = Filling::Origin::file, .read_file = [contents] { return contents.get(); }, .file = file};
}

}  // namespace

std::string read_identifier(const YamlField& field) {
  std::string name = field.text();
  const bool valid =
      std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
  if (!valid || name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0)
    field.fail("`" + name + "` is not a C++ name");
  return name;
}

Filling read_filling(const YamlField& field, const Argument& array, const std::vector<Argument>& arguments, Lab& lab) {
  if (!field.is_mapping()) {
    if (!field.is_single() || field.text() != "generated")
      field.fail("write `generated`, or keys as in {range: [0, 100]} or {file: values.txt}");
    return {Filling::Origin::generator};
  }
  for (const char* key : {"file", "raw_file"}) {
    if (!field.find(key)) continue;
    field.check_keys({key, "repeat"});
    Filling filling = file_filling(field[key], key == std::string_view("file"), array.type, lab);
    filling.repeats = field.flag("repeat");
    return filling;
  }
  field.check_keys({"range", "distribution", "share", "file", "raw_file"});
  Filling filling{.distribution = Distribution::uniform, .range = {-1, 1}, .common_share = kUsualCommonShare};
  if (is_integer(array.type)) filling.range = {limits_of(array.type).first, limits_of(array.type).second};
  if (const auto range = field.find("range")) filling.range = read_range(*range, array.type, arguments);
  if (const auto distribution = field.find("distribution")) {
    using enum Distribution;
    filling.distribution =
        std::array{uniform, normal, skewed, sorted}[distribution->index_in({"uniform", "normal", "skewed", "sorted"})];
  }
  if (const auto share = field.find("share")) {
    if (filling.distribution != Distribution::skewed) share->fail("only `distribution: skewed` has a `share`");
    filling.common_share = share->number(0, 1);
  }
  return filling;
}

std::vector<Argument> read_arguments(const YamlField& list, const std::optional<YamlField>& returns, Lab& lab) {
  const std::vector<YamlField> fields = list.items();
  std::vector<Argument> arguments;
  for (const YamlField& field : fields) {
    const std::string& name = arguments.emplace_back(read_declaration(field)).name;
    if (std::ranges::count(arguments, name, &Argument::name) > 1)
      field.fail("there are two arguments named `" + name + "`; rename one");
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto value = fields[i].find("value");
    if (!value) continue;
    if (!is_integer(arguments[i].type) || arguments[i].default_value)
      value->fail("only an integer with no `default` has a `value`");
    const Expression derived = read_expression(*value, arguments);
    for (std::size_t later = i; later < fields.size(); ++later) {
      if (fields[later].find("value") && derived.uses(later))
        value->fail(
            fmt::format("`{}` has a `value` too, so it must come earlier to be used here", arguments[later].name));
    }
    arguments[i].derived = derived;
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Argument& argument = arguments[i];
    if (const auto range = fields[i].find("range")) argument.range = read_range(*range, argument.type, arguments);
    if (const auto values = fields[i].find("values"))
      argument.filling = read_filling(*values, argument, arguments, lab);
    if (!argument.is_array()) continue;
    for (const YamlField& extent : fields[i]["shape"].items())
      argument.shape.push_back(read_expression(extent, arguments));
  }
  if (returns) {
    Argument& value = arguments.emplace_back(
        Argument{.name = std::string(kReturnValue), .role = Role::output, .shape = {1}, .memory = Memory::returned});
    const YamlField type = returns->is_mapping() ? (*returns)["type"] : *returns;
    read_type(type, value);
    if (is_short_float(value.type)) type.fail("only an array can have this type; return a float");
    if (returns->is_mapping()) {
      returns->check_keys({"type", "compare", "absolute", "relative"});
      value.matching = read_matching(*returns, value.type, arguments);
    }
  }
  for (std::size_t i = 0; i < fields.size(); ++i)
    arguments[i].matching = read_matching(fields[i], arguments[i].type, arguments);
  if (std::ranges::none_of(arguments, &Argument::is_result))
    list.fail("no argument is an `output` or `inout`, and there is no `returns`");
  return arguments;
}

}  // namespace gridmark
