#include "lab/lab.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cuda/compile/entry_point.h"
#include "lab/argument_reader.h"
#include "lab/expression_reader.h"
#include "support/text.h"

namespace gridmark {
namespace {

const std::vector<std::string> kFunctionKeys{
    "function",        "driver", "extern_c", "arguments",  "returns",      "starts",  "size",
    "smallest_extent", "points", "work",     "host_share", "benign_races", "traffic", "flops_per_point"};

/// The keys of one function. Those that its own entry lacks come from the top of the file.
class FunctionKeys {
 public:
  FunctionKeys(const YamlField& own, const YamlField& root) : own_(own), root_(root) {}

  const YamlField& holder_of(const std::string& key) const {
    return own_.is_mapping() && own_.find(key) ? own_ : root_;
  }
  std::optional<YamlField> find(const std::string& key) const { return holder_of(key).find(key); }
  YamlField operator[](const std::string& key) const { return holder_of(key)[key]; }

 private:
  const YamlField &own_, &root_;
};

/// The index of the argument that `field` names, among those that are `suitable`.
template <class Predicate>
std::size_t named_argument(const YamlField& field, const Function& function, Predicate suitable) {
  std::vector<std::string> names;
  for (const Argument& argument : function.arguments) {
    if (std::invoke(suitable, argument)) names.push_back(argument.name);
  }
  return function.find_argument(names[field.index_in(names)]).value();
}

bool is_given_integer(const Argument& argument) { return argument.is_given() && is_integer(argument.type); }

void read_starts(const YamlField& field, Function& function, Lab& lab) {
  if (!field.is_mapping()) {
    for (const YamlField& name : field.items()) function.starts[name.text()];
    return;
  }
  for (const YamlField& name : field.keys()) {
    std::map<std::size_t, Filling>& fillings = function.starts[name.text()];
    const YamlField start = field[name.text()];
    for (const YamlField& array : start.keys()) {
      const std::size_t i = named_argument(array, function, &Argument::is_filled);
      fillings[i] = read_filling(start[array.text()], function.arguments[i], function.arguments, lab);
    }
  }
}

/// The first declaration of a function in a driver's file, from the start of its line to its closing bracket.
std::optional<std::string> declaration_in(const std::string& code, const std::string& name) {
  for (std::size_t at = code.find(name + "("); at != std::string::npos; at = code.find(name + "(", at + 1)) {
    const std::size_t start = code.rfind('\n', at) + 1;
    const std::string before = code.substr(start, at - start);
    if (!(before.ends_with(' ') || before.ends_with('*')) || contains(before, "//")) continue;
    std::string declaration;
    for (const char letter : code.substr(start, code.find(')', at) + 1 - start)) {
      const bool is_blank = std::isspace(static_cast<unsigned char>(letter)) != 0;
      if (!is_blank || (!declaration.empty() && declaration.back() != ' ')) declaration += is_blank ? ' ' : letter;
    }
    return declaration;
  }
  return std::nullopt;
}

StaffDriver read_driver(const YamlField& field, const std::string& function, const Lab& lab) {
  const std::string name = read_identifier(field);
  const fs::path file = lab.folder / kDriverFile;
  if (name == function) field.fail("the driver needs another name than the function that students write");
  if (!fs::is_regular_file(file)) field.fail(fmt::format("the driver is to be in {}, which is missing", file.string()));
  const std::string code = without_byte_order_mark(read_file(file));
  if (!declaration_in(code, name)) field.fail(fmt::format("{} does not define `{}`", file.string(), name));
  const std::optional<std::string> declaration = declaration_in(code, function);
  if (!declaration) field.fail(fmt::format("{} does not declare `{}`, which students write", file.string(), function));
  return {name, *declaration};
}

Function read_function(const YamlField& own, const YamlField& root, Lab& lab) {
  const FunctionKeys keys(own, root);
  Function function{read_identifier(own.is_mapping() ? own["function"] : own),
                    read_arguments(keys["arguments"], keys.find("returns"), lab)};
  for (const YamlField& axis : keys["size"].items()) {
    function.size.push_back(named_argument(axis, function, is_given_integer));
    if (!keys.find("points")) function.work_factors.push_back(Expression::of_argument(function.size.back()));
  }
  if (const auto points = keys.find("points")) {
    for (const YamlField& factor : points->items())
      function.work_factors.push_back(read_expression(factor, function.arguments));
  }
  if (const auto work = keys.find("work")) function.work = work->choice<Work>();
  if (const auto smallest = keys.find("smallest_extent")) function.smallest_extent = smallest->integer(1, 1000);
  if (const auto flops = keys.find("flops_per_point"))
    function.flops_per_work_item =
        flops->is_number() ? flops->number(0, 1e9) : read_expression(*flops, function.arguments);
  if (const auto traffic = keys.find("traffic")) {
    for (const YamlField& array : traffic->items())
      function.traffic.push_back(named_argument(array, function, &Argument::is_array));
  }
  for (std::size_t i = 0; i < function.arguments.size(); ++i) {
    const Argument& argument = function.arguments[i];
    if (argument.name == "steps" && is_given_integer(argument)) function.steps = i;
    if (keys.find("traffic")) continue;
    if (argument.is_filled()) function.traffic.push_back(i);
    if (argument.is_result()) function.traffic.push_back(i);
  }
  if (const auto starts = keys.find("starts")) read_starts(*starts, function, lab);
  if (const auto share = keys.find("host_share")) function.host_share = share->number(0, 1);
  function.allows_benign_races = keys.holder_of("benign_races").flag("benign_races");
  function.has_c_linkage = keys.holder_of("extern_c").flag("extern_c");
  if (const auto driver = keys.find("driver")) function.driver = read_driver(*driver, function.name, lab);
  return function;
}

}  // namespace

std::vector<std::string> Lab::function_names() const {
  std::vector<std::string> names(functions.size());
  std::ranges::transform(functions, names.begin(), &Function::name);
  return names;
}

Lab load_lab(const fs::path& folder) {
  const YamlField root = YamlField::load(folder / "lab.yaml");
  std::vector<std::string> keys{"version", "title", "functions", "baseline_has_technique", "libraries"};
  keys.insert(keys.end(), kFunctionKeys.begin(), kFunctionKeys.end());
  root.check_keys(keys);
  root["version"].integer(1, 1);
  Lab lab{folder.filename(), root["title"].text(), folder};
  const std::optional<YamlField> several = root.find("functions");
  if (several && root.find("function")) several->fail("give `function` or `functions`, but not both");
  for (const YamlField& entry : several ? several->items() : std::vector{root}) {
    if (several && entry.is_mapping()) entry.check_keys(kFunctionKeys);
    Function function = read_function(entry, root, lab);
    if (std::ranges::count(lab.functions, function.name, &Function::name) > 0)
      entry.fail("there are two functions named `" + function.name + "`; rename one");
    lab.functions.push_back(std::move(function));
  }
  lab.baseline_has_technique = root.flag("baseline_has_technique");
  if (const auto libraries = root.find("libraries")) {
    for (const YamlField& library : libraries->items()) lab.libraries.insert(library.choice<Library>());
  }
  return lab;
}

}  // namespace gridmark
