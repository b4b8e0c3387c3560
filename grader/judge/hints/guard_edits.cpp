// Edits that mend a condition, or add one.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/hints/edit_list.h"
#include "support/text.h"

namespace gridmark::hints {
namespace {

/// An index, and the extent that it may have to stay within.
struct Limit {
  std::string index, extent;

  std::string below(int margin) const { return fmt::format("{} < {}{}", index, extent, margin > 0 ? " - 1" : ""); }
  std::string above(int margin) const { return fmt::format("int({}) {} 0", index, margin > 0 ? ">" : ">="); }
};

using Box = std::vector<Limit>;

/// With a margin of 1, the test leaves out the border.
std::string inside_text(const Box& box, int margin) {
  std::vector<std::string> tests;
  for (const Limit& limit : box) {
    if (margin > 0 || contains(limit.index, "-")) tests.push_back(limit.above(margin));
    tests.push_back(limit.below(margin));
  }
  return fmt::format("{}", fmt::join(tests, " && "));
}

Box box_of(const EditList& list, const Access& access) {
  Box box;
  const auto spelled = [&](const causes::Polynomial& value) {
    return replaced(list.values.spelling(value, *access.node), "`", "");
  };
  for (std::size_t axis = 0; axis < access.coordinates.size(); ++axis) {
    if (access.coordinates[axis].varying() != 0)
      box.push_back({spelled(access.coordinates[axis]), spelled(access.shape[axis])});
  }
  return box;
}

/// Each way to pair the thread's own coordinates with the extents.
std::vector<Box> boxes_at(const EditList& list, const Node& place) {
  std::vector<std::string> indexes, extents;
  for (const Name& name : list.names_at(place)) {
    if (name.sort == Sort::in_grid && !name.value.has(Symbol::Kind::argument) &&
        name.value.has(Symbol::Kind::thread_index))
      indexes.push_back(name.text);
    const auto is_size = [&](const Symbol& symbol) {
      return std::ranges::count(list.values.function->size, symbol.index) > 0;
    };
    if (name.sort == Sort::extent && name.value.terms().size() == 1 && name.value.terms().begin()->first.size() == 1 &&
        name.value.has_any(is_size))
      extents.push_back(name.text);
  }
  std::vector<Box> boxes;
  if (indexes.empty() || extents.empty() || extents.size() > 3 || indexes.size() > 4) return boxes;
  std::ranges::sort(extents);
  do {
    Box& box = boxes.emplace_back();
    for (std::size_t i = 0; i < indexes.size(); ++i) box.push_back({indexes[i], extents[i % extents.size()]});
  } while (std::ranges::next_permutation(extents).found);
  return boxes;
}

/// The tests that `code` may lack, with their costs.
std::map<std::string, double> missing_tests(const EditList& list, const Node& code) {
  std::map<std::string, double> tests;
  const auto add = [&](const Box& box, double cost) {
    for (const int margin : {0, 1}) {
      if (margin > 0 && list.values.function->smallest_extent < 3) break;
      tests.try_emplace(inside_text(box, margin), cost + 0.2);
      for (const Limit& limit : box) {
        tests.try_emplace(limit.below(margin), cost);
        if (margin > 0 || contains(limit.index, "-") || cost < 2) tests.try_emplace(limit.above(margin), cost + 0.1);
      }
    }
  };
  for (const Access& access : list.accesses) {
    if (code.holds(*access.node) && !box_of(list, access).empty())
      add(box_of(list, access), access.is_declared() ? 2 : 1.2);
  }
  for (const Box& box : boxes_at(list, code)) add(box, 2.2);
  return tests;
}

void extend_condition(EditList& list, const Node& test, const Node& guarded, bool is_exit) {
  for (const auto& [text, cost] : missing_tests(list, guarded)) {
    list.add(EditKind::add_guard, cost, test,
             {{test.text, is_exit ? fmt::format("{} || !({})", operand_text(test, syntax::precedence("||")), text)
                                  : fmt::format("{} && {}", operand_text(test, syntax::precedence("&&")), text)}},
             text);
  }
}

void guard_statement(EditList& list, const Node& statement) {
  const auto accesses = [&](const Access& access) { return statement.holds(*access.node); };
  if (std::ranges::none_of(list.accesses, accesses)) return;
  const bool is_guarded = statement.parent->kind == Kind::if_statement;
  for (const auto& [text, cost] : statement.kind == Kind::expression_statement && !is_guarded
                                      ? missing_tests(list, statement)
                                      : std::map<std::string, double>())
    list.add(EditKind::add_guard, cost + 0.1, statement, {{before(statement), fmt::format("if ({}) ", text)}}, text);
  if (statement.kind == Kind::expression_statement && !is_guarded) {
    for (const char* first : {"threadIdx.x == 0", "threadIdx.x == 0 && threadIdx.y == 0"})
      list.add(EditKind::add_guard, 2.5, statement, {{before(statement), fmt::format("if ({}) ", first)}});
  }
}

void add_early_return(EditList& list, const Node& kernel) {
  const auto first = std::ranges::find_if(kernel[1].children, [](const Node& statement) {
    return statement.any([](const Node& node) { return node.kind == Kind::subscript || node.word.starts_with("tex"); });
  });
  if (first == kernel[1].children.end() || kernel.any(causes::is_barrier)) return;
  for (const Box& box : boxes_at(list, *first)) {
    for (const int margin : {0, 1})
      list.add(EditKind::add_guard, 1.3, *first,
               {{before(*first), fmt::format("if (!({})) return; ", inside_text(box, margin))}});
  }
}

void mend_comparison(EditList& list, const Node& node) {
  const std::string own(node.word);
  const bool orders = own[0] == '<' || own[0] == '>';
  if (orders) {
    list.replace(EditKind::mend_bound, 0.8, node, node.word, own.size() == 1 ? own + "=" : own.substr(0, 1));
    for (const char* end : {"", "="})
      list.replace(EditKind::mend_bound, 2.5, node, node.word, std::string(own[0] == '<' ? ">" : "<") + end);
  }
  for (const char* other : {"==", "!=", "<", ">=", ">"}) {
    if (!orders || other[0] == '=') list.replace(EditKind::mend_bound, 2.8, node, node.word, other);
  }
}

void mend_junction(EditList& list, const Node& node) {
  const char* const other = node.word == "&&" ? "||" : "&&";
  list.replace(EditKind::mend_bound, 1.5, node, node.word, other);
  for (const Node& kept : node.children) list.replace(EditKind::mend_bound, 2.2, node, std::string(kept.text));
  if (node[0].word == node.word && node.parent->word != node.word) {
    std::vector<Replacement> all;
    for (const Node* link = &node; link->word == node.word && link->kind == Kind::binary; link = &(*link)[0])
      all.push_back({link->word, other});
    list.add(EditKind::mend_bound, 1.4, node, std::move(all));
  }
}

void mend_branch(EditList& list, const Node& branch) {
  if (branch.word == "switch") return;
  const bool is_exit = causes::early_exit(branch) != nullptr;
  if (causes::is_device_code(branch))
    extend_condition(list, branch[0], is_exit ? branch.parent->children.back() : branch[1], is_exit);
  list.replace(EditKind::mend_bound, 2.6, branch[0], is_exit ? "false" : "true");
  if (!branch[2].is_absent()) return;
  std::string fills;
  for (const Access& slot : list.accesses) {
    if (branch[1].holds(*slot.node) && slot.is_in_tile() && !slot.reads)
      fills += fmt::format(" {} = 0;", slot.node->text);
  }
  if (!fills.empty()) list.add(EditKind::fill_slot, 1.2, branch, {{after(branch), " else {" + fills + " }"}}, "fill");
}

}  // namespace

void add_guard_edits(EditList& list) {
  const causes::Program& program = list.program;
  for (const Node* node : program.all(Kind::binary)) {
    if (node->is(Kind::binary, {"<", "<=", ">", ">=", "==", "!="})) mend_comparison(list, *node);
    if (node->is(Kind::binary, {"&&", "||"})) mend_junction(list, *node);
  }
  for (const Node* branch : program.all(Kind::if_statement)) mend_branch(list, *branch);
  for (const Node* choice : program.all(Kind::conditional)) {
    if (causes::is_device_code(*choice)) extend_condition(list, (*choice)[0], (*choice)[1], false);
  }
  for (const Node* loop : program.all(Kind::loop)) {
    if (causes::is_device_code(*loop) && !(*loop)[1].is_absent() && !loop->any(causes::is_barrier) &&
        (*loop)[3].kind != Kind::block)
      extend_condition(list, (*loop)[1], (*loop)[3], false);
  }
  for (const Node* flag : program.all(Kind::declarator)) {
    if (causes::is_device_code(*flag) && syntax::has_word(flag->parent->word, "bool") && !(*flag)[1].is_absent()) {
      extend_condition(list, (*flag)[1], *flag, false);
      extend_condition(list, (*flag)[1], *flag->parent->parent, false);
    }
  }
  for (const Node* statement : program.all(Kind::expression_statement)) guard_statement(list, *statement);
  for (const Access& load : list.accesses) {
    const Box box = load.writes || load.node->parent->is(Kind::prefix, {"&"}) ? Box() : box_of(list, load);
    if (!box.empty())
      list.add(EditKind::add_guard, load.is_declared() ? 2.5 : 1.3, *load.node,
               {{load.node->text, fmt::format("({} ? {} : 0)", inside_text(box, 0), load.node->text)}},
               load.is_declared() ? "" : "load");
  }
  for (const Node* function : program.all(Kind::function)) {
    if (causes::is_kernel(*function)) add_early_return(list, *function);
  }
}

}  // namespace gridmark::hints
