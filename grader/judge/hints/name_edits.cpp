// Edits that put one name in the place of another, or exchange two.
#include <fmt/format.h>

#include <algorithm>

#include "judge/hints/edit_list.h"

namespace gridmark::hints {
namespace {

std::optional<double> confusion_cost(const Name& own, const Name& other) {
  if (own.text == other.text || (is_whole(own.sort) && own.value == other.value && own.sort != Sort::counter))
    return std::nullopt;
  if (!is_whole(own.sort) || !is_whole(other.sort)) {
    const bool is_alike =
        own.sort == other.sort && own.sort != Sort::other &&
        (own.sort == Sort::real || causes::is_array(*own.declaration) == causes::is_array(*other.declaration));
    return is_alike ? std::optional(2.0) : std::nullopt;
  }
  if (own.sort == other.sort) {
    // A flat index is seldom confused with a coordinate.
    const bool is_alike =
        own.sort == Sort::extent || own.value.has(Symbol::Kind::argument) == other.value.has(Symbol::Kind::argument);
    return !is_alike ? 2.8 : own.sort == Sort::extent ? 1 : 1.3;
  }
  const auto is_fixed = [](const Name& name) { return is_one_of(name.sort, {Sort::extent, Sort::constant}); };
  return is_fixed(own) == is_fixed(other) ? 2.4 : 4.5;
}

bool is_use(const Node& node) {
  return causes::built_in_of(node) || (node.kind == Kind::name && !causes::built_in_of(*node.parent));
}

void change_name(EditList& list, const Node& use) {
  const Name own = list.name_of(use);
  // A block may take twice as many elements as it has threads.
  if (own.sort == Sort::constant && use.parent->is(Kind::binary, {"*"}))
    list.replace(EditKind::change_term, 2, use, "2 * " + own.text);
  for (const Name& other : own.sort == Sort::other ? std::vector<Name>() : list.names_at(use)) {
    if (const std::optional<double> cost = confusion_cost(own, other))
      list.replace(EditKind::change_variable, *cost, use, other.text);
  }
}

void change_built_in(EditList& list, const Node& use, const Symbol& own) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    list.replace(EditKind::change_axis, axis < 2 ? 1 : 2.5, use, causes::built_in(own.kind, axis).name);
  using enum Symbol::Kind;
  for (const Symbol::Kind kind : {thread_index, block_index, block_size, grid_size})
    list.replace(EditKind::change_axis, own.kind == grid_size || kind == block_size ? 1.5 : 2.5, use,
                 causes::built_in(kind, own.index).name);
  const char axis = "xyz"[own.index];
  if (own.is_position())
    list.replace(EditKind::change_term, 2.2, use, fmt::format("(blockIdx.{0} * blockDim.{0} + threadIdx.{0})", axis));
  if (!own.is_position())
    list.replace(EditKind::change_term, 2.2, use, fmt::format("(blockDim.{0} * gridDim.{0})", axis));
}

/// Turns every use of one name in `uses` into the other, and the other way round.
void add_exchange(const Nodes& uses, std::string_view first, std::string_view second,
                  std::vector<Replacement>& replacements) {
  for (const Node* use : uses) {
    if (use->text == first || use->text == second)
      replacements.push_back({use->text, std::string(use->text == first ? second : first)});
  }
}

void exchange_names(EditList& list, const Node& unit, const Nodes& uses, double surcharge) {
  std::vector<Name> names;
  for (const Node* use : uses) {
    if (std::ranges::count(names, use->text, &Name::text) == 0) names.push_back(list.name_of(*use));
  }
  std::vector<std::vector<Replacement>> index_swaps, extent_swaps;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::optional<double> cost = confusion_cost(names[i], names[j]);
      if (!cost || *cost > 3) continue;
      std::vector<Replacement> swap;
      add_exchange(uses, names[i].text, names[j].text, swap);
      const bool are_extents = is_one_of(names[i].sort, {Sort::extent, Sort::constant});
      if (is_whole(names[i].sort) && *cost < 2) (are_extents ? extent_swaps : index_swaps).push_back(swap);
      list.add(!is_whole(names[i].sort) ? EditKind::swap_arguments
               : are_extents            ? EditKind::swap_extents
                                        : EditKind::swap_indexes,
               *cost + surcharge, unit, std::move(swap));
    }
  }
  // `column * rows + row` is `row * columns + column` with the indexes exchanged and the other extent.
  for (const Node* use : index_swaps.empty() || unit.kind == Kind::function ? Nodes() : uses) {
    const Name own = list.name_of(*use);
    for (const Name& other : own.sort == Sort::extent ? list.names_at(*use) : std::vector<Name>()) {
      if (other.sort != Sort::extent || other.text == own.text) continue;
      for (std::vector<Replacement> swap : index_swaps) {
        for (const Node* same : uses) {
          if (same->text == use->text) swap.push_back({same->text, other.text});
        }
        list.add(EditKind::swap_indexes, 1.8 + surcharge, unit, std::move(swap));
      }
    }
  }
  for (const std::vector<Replacement>& extents : extent_swaps) {
    for (std::vector<Replacement> swap : index_swaps) {
      swap.insert(swap.end(), extents.begin(), extents.end());
      list.add(EditKind::swap_indexes, 2 + surcharge, unit, std::move(swap));
    }
  }
}

void exchange_axes(EditList& list, const Node& unit, const Nodes& uses, double surcharge) {
  for (const auto& [from, to] : {std::pair("x", "y"), {"y", "x"}, {"y", "z"}, {"z", "y"}, {"x", "z"}, {"z", "x"}}) {
    std::vector<Replacement> one_way, both_ways, of_blocks;
    for (const Node* use : uses) {
      if (!causes::built_in_of(*use) || (use->word != from && use->word != to)) continue;
      both_ways.push_back({use->word, use->word == from ? to : from});
      if (use->word == from) one_way.push_back(both_ways.back());
      if ((*use)[0].word == "blockIdx") of_blocks.push_back(both_ways.back());
    }
    const double cost = surcharge + (*from == 'z' || *to == 'z' ? 2.3 : 1.1);
    for (const std::vector<Replacement>* replacements : {&one_way, &both_ways, &of_blocks}) {
      if (replacements->size() > 1) list.add(EditKind::change_axis, cost, unit, *replacements);
    }
  }
}

void exchange_within(EditList& list, const Node& unit, Nodes uses, double surcharge) {
  std::erase_if(uses, [](const Node* node) { return !is_use(*node); });
  exchange_names(list, unit, uses, surcharge);
  exchange_axes(list, unit, uses, surcharge);
}

void exchange_items(EditList& list, EditKind kind, double cost, const Node& whole, const Nodes& items) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Node &a = *items[i], &b = *items[j];
      if (a.text == b.text ||
          (list.name_of(a.bare()).sort == Sort::pointer) != (list.name_of(b.bare()).sort == Sort::pointer))
        continue;
      list.add(kind, cost + 0.3 * static_cast<double>(i - j - 1), whole,
               {{a.text, std::string(b.text)}, {b.text, std::string(a.text)}}, std::string(name_of(kind)));
    }
  }
}

Nodes children_of(const Node& node) {
  Nodes children;
  for (const Node& child : node.children) children.push_back(&child);
  return children;
}

}  // namespace

void add_name_edits(EditList& list) {
  const causes::Program& program = list.program;
  for (const Node* item : program.used()) {
    for (const Node* node : item->all()) {
      if (is_use(*node)) change_name(list, *node);
      if (const std::optional<Symbol> symbol = causes::built_in_of(*node)) change_built_in(list, *node, *symbol);
      if (node->kind == Kind::member && !is_use(*node) && node->is(Kind::member, {"x", "y"}))
        list.replace(EditKind::change_axis, 1.2, *node, node->word, node->word == "x" ? "y" : "x");
      const Node& outer = *node->parent;
      const bool is_test =
          (outer.kind == Kind::if_statement || outer.kind == Kind::conditional) && node == outer.children.data();
      const bool is_access = node->kind == Kind::subscript && outer.kind != Kind::subscript;
      if (is_test || is_access || node->kind == Kind::declarator || (outer.kind == Kind::macro && node == &outer[1]))
        exchange_within(list, *node, node->all(), 0.1);
      if (node->kind == Kind::assignment) exchange_within(list, *node, node->all(), 0.5);
      if (node->kind == Kind::declaration && node->children.size() > 1) exchange_within(list, *node, node->all(), 0.5);
      if (node->kind == Kind::declaration && outer.kind == Kind::block && outer.parent != nullptr &&
          node != outer.children.data() && (node - 1)->kind == Kind::declaration) {
        Nodes both = node->all();
        std::ranges::copy((node - 1)->all(), std::back_inserter(both));
        exchange_within(list, *node, std::move(both), 0.7);
      }
    }
  }
  for (const Node* items : program.all(Kind::list)) {
    const Node& outer = *items->parent;
    const bool are_arguments = outer.kind == Kind::launch;
    if (outer.kind != Kind::function && outer.kind != Kind::macro)
      exchange_items(list, are_arguments ? EditKind::swap_arguments : EditKind::swap_extents, are_arguments ? 1.3 : 1,
                     *items, children_of(*items));
  }
  for (const Node* call : program.all(Kind::call))
    exchange_items(list, call->word == "dim3" ? EditKind::swap_extents : EditKind::swap_arguments,
                   call->word == "dim3" ? 1 : 1.6, *call, children_of(*call));
  for (const Access& access : list.accesses)
    exchange_items(list, EditKind::swap_indexes, 1, *access.node, access.indexes);
}

}  // namespace gridmark::hints
