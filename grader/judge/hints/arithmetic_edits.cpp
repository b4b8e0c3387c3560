// Edits of operators, numbers, terms and sizes.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/runtime_calls.h"
#include "judge/hints/edit_list.h"

namespace gridmark::hints {
namespace {

const int kSum = syntax::precedence("+"), kProduct = syntax::precedence("*");

bool is_sum(const Node& node) { return node.is(Kind::binary, {"+", "-"}); }

/// Whether a node is worked out in whole numbers, as far as its names tell.
bool counts(const EditList& list, const Node& node) {
  if (node.kind == Kind::number) return !causes::is_floating_literal(node);
  if (node.kind == Kind::name || causes::built_in_of(node)) return is_whole(list.name_of(node).sort);
  if (node.kind == Kind::subscript)
    return list.program.root_variable(node) != nullptr && !causes::is_floating(*list.program.root_variable(node));
  const bool is_arithmetic = node.is(Kind::binary, {"+", "-", "*", "/", "%"}) || node.kind == Kind::parentheses ||
                             node.kind == Kind::cast || node.is(Kind::prefix, {"-"});
  if (is_arithmetic) return std::ranges::all_of(node.children, [&](const Node& child) { return counts(list, child); });
  return node.kind == Kind::member || node.kind == Kind::size_of;
}

/// The edit's kind, if the node is a whole index, extent or bound.
std::optional<EditKind> role_of(const Node& node) {
  const Node& outer = *node.parent;
  const bool is_first = &node == outer.children.data();
  if (outer.is(Kind::binary, {"<", "<=", ">", ">=", "==", "!="}))
    return is_first ? std::nullopt : std::optional(EditKind::mend_bound);
  const bool is_whole = ((outer.kind == Kind::subscript || outer.kind == Kind::declarator ||
                          outer.kind == Kind::assignment || outer.kind == Kind::macro) &&
                         !is_first) ||
                        outer.kind == Kind::list || outer.kind == Kind::call ||
                        (outer.kind == Kind::parentheses && !is_sum(*outer.parent)) ||
                        (outer.kind == Kind::conditional && !is_first);
  return is_whole ? std::optional(EditKind::change_number) : std::nullopt;
}

void change_terms(EditList& list, const Node& node, EditKind kind) {
  const bool is_extent = node.parent->kind == Kind::list && node.parent->text.starts_with('[');
  const std::string text = operand_text(node, kSum);
  const auto bracketed = [&](const std::string& sum) {
    return node.parent->kind == Kind::macro ? "(" + sum + ")" : sum;
  };
  // A number that is there already is changed in its place.
  if (node.kind != Kind::number && !(is_sum(node) && node[1].kind == Kind::number)) {
    for (const char* more : {" + 1", " - 1", " + 2", " - 2"})
      list.add(kind,
               is_extent        ? (more[1] == '+' ? 1 : 4)
               : more[3] == '1' ? 1.7
                                : 3.2,
               node, {{node.text, bracketed(text + more)}}, more);
  }
  Nodes terms;
  const Node* rest = &node;
  for (; is_sum(*rest); rest = &(*rest)[0]) terms.push_back(&(*rest)[1]);
  terms.push_back(rest);
  for (const Node* term : terms.size() > 1 ? terms : Nodes()) {
    if (term->kind == Kind::name) list.replace(EditKind::change_term, 2.2, *term, fmt::format("2 * {}", term->text));
  }
  for (const Name& name : list.names_at(node)) {
    if (!is_whole(name.sort)) continue;
    const bool is_fixed = is_one_of(name.sort, {Sort::extent, Sort::constant});
    list.replace(EditKind::change_term, name.sort == Sort::counter ? 2.6 : 3.3, node,
                 bracketed(text + " + " + name.text));
    list.replace(EditKind::change_term, is_fixed ? 3.4 : 4.5, node, bracketed(text + " - " + name.text));
    if (is_fixed && is_extent)
      list.add(EditKind::change_term, 2, node, {{node.text, text + " + 2 * " + name.text}}, name.text);
    for (const Node* term : is_fixed ? terms : Nodes())
      list.replace(EditKind::change_term, 3, *term,
                   term->kind == Kind::number && term->word == "1" ? name.text
                                                                   : operand_text(*term, kProduct) + " * " + name.text);
    if (node.kind == Kind::number || (node.kind == Kind::binary && kind == EditKind::mend_bound))
      list.replace(kind, is_fixed ? 2.6 : 3.6, node, name.text);
  }
}

void change_number(EditList& list, const Node& number) {
  if (causes::is_floating_literal(number)) {
    for (const char* other : {"0.0f", "1.0f", "2.0f", "4.0f", "0.5f"})
      list.replace(EditKind::change_number, 2.4, number, other);
    return;
  }
  const std::int64_t own = list.values.value(number).offset();
  const Node* statement = number.statement();
  const bool is_bound = number.enclosing(Kind::subscript) == nullptr && statement != nullptr &&
                        (is_one_of(statement->kind, {Kind::if_statement, Kind::loop}) ||
                         (statement->kind == Kind::declaration && statement->parent->kind == Kind::loop));
  const EditKind kind = is_bound ? EditKind::mend_bound : EditKind::change_number;
  if (own > INT32_MAX) return;
  for (const std::int64_t other : {own + 1, own - 1})
    list.replace(kind, own <= 4 ? 1.4 : 2, number, std::to_string(other));
  for (const std::int64_t other : {own + 2, own - 2, own * 2, own / 2}) {
    if (other >= 0) list.replace(kind, 2.8, number, std::to_string(other));
  }
  for (const Name& name : own > 1 ? list.names_at(number) : std::vector<Name>()) {
    if (name.sort == Sort::constant && name.value != own) list.replace(kind, 2.4, number, name.text);
  }
}

void change_binary(EditList& list, const Node& node) {
  const bool is_whole = counts(list, node);
  const auto use = [&](const char* word, double cost) {
    list.replace(EditKind::change_operator, cost, node, node.word, word);
  };
  if (is_sum(node)) use(node.word == "+" ? "-" : "+", 1.8);
  if (node.word == "+") use("*", 2.8);
  if (node.word == "*") use(is_whole ? "+" : "/", 2.8);
  if (node.word == "/") use(is_whole ? "%" : "*", 2.4);
  if (node.word == "%") use("/", 2.4);
  if (node.is(Kind::binary, {"<<", ">>"})) use(node.word == "<<" ? ">>" : "<<", 2.4);
  if (!is_sum(node) && !node.is(Kind::binary, {"*", "/"})) return;
  list.replace(EditKind::change_term, node[1].kind == Kind::number ? 1.4 : 2.5, node, std::string(node[0].text));
  if (node.is(Kind::binary, {"+", "*"})) list.replace(EditKind::change_term, 2.7, node, std::string(node[1].text));
  if (node.word == "-")
    list.replace(EditKind::change_operator, 3, node,
                 fmt::format("{} - {}", node[1].text, operand_text(node[0], kProduct)));
  if (is_sum(node) && node[1].is(Kind::binary, {"*", "/"}))
    list.add(EditKind::add_parentheses, 2.5, node, {{before(node), "("}, {after(node[1][0]), ")"}}, "left");
  if (is_sum(node) && node[0].is(Kind::binary, {"*", "/"}))
    list.add(EditKind::add_parentheses, 2.8, node, {{before(node[0][1]), "("}, {after(node), ")"}});
  for (const Node* first = &node[0]; is_sum(node) && !is_sum(*node.parent) && is_sum(*first); first = &(*first)[0]) {
    for (const Node& term : first->children) {
      if (term.is(Kind::binary, {"*"}))
        list.add(EditKind::add_parentheses, 3, node, {{before(term[1]), "("}, {after(node), ")"}});
    }
  }
  for (const Name& name : !is_whole && is_sum(node) ? list.names_at(node) : std::vector<Name>()) {
    const bool is_given = name.sort == Sort::real && name.declaration->kind == Kind::declarator &&
                          causes::is_parameter(*name.declaration);
    if (is_given) list.add(EditKind::change_term, 2.6, node, {{before(node[1]), name.text + " * "}});
  }
  if (node.word != "/" || !is_whole) return;
  const std::string divisor = operand_text(node[1], kProduct + 1);
  list.add(EditKind::round_up, 0.8, node,
           {{node.text, fmt::format("({} + {} - 1) / {}", node[0].text, divisor, divisor)}}, "round");
  list.add(EditKind::change_type, 2.6, node, {{before(node[0]), "1.0f * "}}, "real");
}

void mend_size(EditList& list, const Node& size, std::string_view type) {
  const std::int64_t bytes = causes::bytes_of_type(type);
  if (bytes <= 1) return;
  const Node& written = list.values.resolved(size);
  for (const Node* count : {&size, &written}) {
    if (count->any([](const Node& node) { return node.kind == Kind::size_of; })) continue;
    const char* const name = bytes == 8                        ? "double"
                             : syntax::has_word(type, "float") ? "float"
                             : bytes == 4                      ? "int"
                                                               : "short";
    list.add(EditKind::mend_size, count == &written ? 0.9 : 1, *count,
             {{count->text, fmt::format("{} * sizeof({})", operand_text(*count, kProduct), name)}}, "sizeof");
  }
}

void mend_sizes(EditList& list) {
  for (const Node* call : list.program.all(Kind::call)) {
    for (const causes::ByteCount& count : causes::byte_counts_of(*call)) {
      if (const Node* array = list.program.root_variable((*call)[count.pointer]))
        mend_size(list, (*call)[count.count], array->parent->word);
    }
  }
  for (const Node* launch : list.program.all(Kind::launch)) {
    for (const Node* array : list.program.all(Kind::declarator)) {
      if (!causes::is_shared(*array) || !syntax::has_word(array->parent->word, "extern")) continue;
      if ((*launch)[0].children.size() > 2) mend_size(list, (*launch)[0][2], array->parent->word);
      if ((*launch)[0].children.size() == 2)
        list.add(EditKind::mend_size, 1, *launch, {{after((*launch)[0][1]), ", 16384"}}, "shared");
    }
  }
  for (const Node* name : list.program.mentions("cudaMallocPitch") ? list.program.all(Kind::name) : Nodes()) {
    const bool is_pitch =
        list.name_of(*name).sort == Sort::counter &&
        list.program.derives_from(*name, [](const Node& node) { return node.word == "cudaMallocPitch"; });
    const bool is_stride = name->parent->word == "*" || name->parent->parent->kind == Kind::launch;
    const char* const type = list.values.function->first_result().type == ElementType::float64 ? "double" : "float";
    if (is_pitch && is_stride)
      list.replace(EditKind::mend_size, 1.2, *name, fmt::format("({} / sizeof({}))", name->text, type));
  }
  for (const Node* size : list.program.all(Kind::size_of)) {
    for (const char* type : {"float", "double"}) list.replace(EditKind::mend_size, 1.5, *size, size->word, type);
  }
}

}  // namespace

void add_arithmetic_edits(EditList& list) {
  for (const Node* item : list.program.used()) {
    for (const Node* node : item->all()) {
      if (const std::optional<EditKind> kind = role_of(*node); kind && counts(list, *node))
        change_terms(list, *node, *kind);
      if (node->kind == Kind::number) change_number(list, *node);
      if (node->kind == Kind::binary) change_binary(list, *node);
      if (node->is(Kind::prefix, {"-", "!", "&"})) list.replace(EditKind::change_operator, 2.4, *node, node->word, "");
      if (node->kind == Kind::binary && node->parent->kind == Kind::macro)
        list.replace(EditKind::add_parentheses, 1, *node, fmt::format("({})", node->text));
      if (node->kind == Kind::name && node->enclosing(Kind::macro) != nullptr)
        list.replace(EditKind::add_parentheses, 1.5, *node, fmt::format("({})", node->text));
    }
  }
  mend_sizes(list);
}

}  // namespace gridmark::hints
