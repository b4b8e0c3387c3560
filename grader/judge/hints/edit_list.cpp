#include "judge/hints/edit_list.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridmark::hints {
namespace {

/// A long file gives more edits than could ever be tried.
constexpr std::size_t kMostEdits = 100000;

Sort sort_of(const causes::Polynomial& value) {
  if (value.constant() || value.has(Symbol::Kind::block_size) || value.has(Symbol::Kind::grid_size))
    return value.has_any(&Symbol::is_position) ? Sort::in_grid : Sort::constant;
  if (value.varying() == 0) return Sort::extent;
  return value.has(Symbol::Kind::block_index)    ? Sort::in_grid
         : value.has(Symbol::Kind::thread_index) ? Sort::in_block
                                                 : Sort::counter;
}

Name declared_name(const causes::Evaluator& values, const Node& declared) {
  Name name{std::string(declared.word), Sort::other, causes::Polynomial(values.variable(declared)), &declared};
  if (declared.kind == Kind::macro) {
    name.value = values.value(declared[1]);
    if (declared[0].is_absent())
      name.sort = name.value.constant()                      ? Sort::constant
                  : causes::is_floating_literal(declared[1]) ? Sort::real
                                                             : Sort::other;
  } else if (declared.kind != Kind::declarator) {
    return name;
  } else if (causes::is_pointer(declared) || causes::is_array(declared) ||
             declared.parent->word.ends_with("Object_t")) {
    name.sort = Sort::pointer;
  } else if (causes::is_floating(declared)) {
    name.sort = Sort::real;
  } else if (causes::is_whole_number(declared) || (syntax::has_word(declared.parent->word, "auto") &&
                                                   !values.value(declared[1]).has(Symbol::Kind::opaque))) {
    const Nodes passed = causes::is_parameter(declared) ? values.program.arguments_for(declared) : Nodes();
    const bool is_counter = !values.program.changes_of(declared).empty() && declared.parent->parent->kind == Kind::loop;
    if (const Argument* argument = values.lab_argument(declared)) {
      name.value = causes::Polynomial(Symbol{Symbol::Kind::argument, causes::place_of(declared), argument->name});
    } else if (!passed.empty() || (!is_counter && !declared[1].is_absent())) {
      name.value = values.value(passed.empty() ? declared[1] : *passed[0]);
    }
    name.sort = sort_of(name.value);
  }
  return name;
}

/// Code in a macro can name what is in scope where the macro is used.
const Node& scope_of(const causes::Program& program, const Node& place) {
  const Node* macro = place.enclosing(Kind::macro);
  return macro != nullptr && !program.calls_of(*macro).empty() ? *program.calls_of(*macro).back() : place;
}

Name built_in_name(const Symbol& symbol) {
  return {symbol.name, sort_of(causes::Polynomial(symbol)), causes::Polynomial(symbol)};
}

}  // namespace

void EditList::replace(EditKind kind, double cost, const Node& node, std::string_view before, std::string after) {
  std::string family = fmt::format("{} {}", before, after);
  if (before != after) add(kind, cost, node, {{before, std::move(after)}}, std::move(family));
}

void EditList::add(EditKind kind, double cost, const Node& node, std::vector<Replacement> replacements,
                   std::string family) {
  if (edits.size() < kMostEdits && !replacements.empty())
    edits.push_back({kind, cost, std::move(replacements), &node, std::move(family)});
}

Name EditList::name_of(const Node& use) const {
  if (const std::optional<Symbol> symbol = causes::built_in_of(use)) return built_in_name(*symbol);
  const Node* declared = use.kind == Kind::name ? program.declaration_of(use) : nullptr;
  if (declared == nullptr && use.kind == Kind::name) declared = program.visible(use.word, scope_of(program, use));
  return declared != nullptr ? declared_name(values, *declared) : Name{std::string(use.text)};
}

std::vector<Name> EditList::names_at(const Node& place) const {
  std::vector<Name> names;
  const auto add = [&](Name name) {
    if (name.sort != Sort::other && std::ranges::count(names, name.text, &Name::text) == 0)
      names.push_back(std::move(name));
  };
  for (const Node* local : program.locals_at(scope_of(program, place))) add(declared_name(values, *local));
  for (const Node& item : program.root().children) {
    if (item.kind == Kind::macro) add(declared_name(values, item));
    for (std::size_t i = 0; item.kind == Kind::declaration && i < item.children.size(); ++i)
      add(declared_name(values, item[i]));
  }
  if (!causes::is_device_code(place)) return names;
  for (const Node* member : place.enclosing(Kind::function)->all(Kind::member)) {
    if (!causes::built_in_of(*member)) continue;
    for (const Symbol::Kind kind : {Symbol::Kind::thread_index, Symbol::Kind::block_size})
      add(built_in_name(causes::built_in(kind, causes::built_in_of(*member)->index)));
  }
  return names;
}

std::string operand_text(const Node& node, int precedence) {
  const bool is_loose = node.kind == Kind::conditional || node.kind == Kind::assignment ||
                        (node.kind == Kind::binary && syntax::precedence(node.word) < precedence);
  return is_loose ? fmt::format("({})", node.text) : std::string(node.text);
}

bool is_whole(Sort sort) { return !is_one_of(sort, {Sort::real, Sort::pointer, Sort::other}); }

}  // namespace gridmark::hints
