// Edits of declarations, assignments and the order of statements.
#include <fmt/format.h>

#include "judge/hints/edit_list.h"

namespace gridmark::hints {
namespace {

void change_type(EditList& list, const Node& declaration) {
  const std::string_view type = declaration.word;
  const auto retype = [&](std::string_view word, const char* other, double cost) {
    if (syntax::has_word(type, word))
      list.replace(EditKind::change_type, cost, declaration, type.substr(type.find(word), word.size()), other);
  };
  if (causes::is_pointer(declaration[0])) return;
  const bool has_doubles = list.values.function->first_result().type == ElementType::float64;
  retype("int", has_doubles ? "double" : "float", 2.4);
  if (has_doubles) retype("float", "double", 1.5);
  retype("size_t", "long", 1.8);
  retype("unsigned", "signed", 1.8);
  retype("char", "unsigned char", 2);
}

void change_declaration(EditList& list, const Node& declaration) {
  change_type(list, declaration);
  const Node& first = declaration[0];
  if (causes::is_parameter(first) || declaration.enclosing(Kind::function) == nullptr) return;
  if (causes::is_device_code(declaration) && causes::is_array(first) && !causes::is_shared(first))
    list.add(EditKind::make_shared, 0.8, declaration, {{before(declaration), "__shared__ "}}, "shared");
  if (list.program.visible(first.word, declaration) != nullptr)
    list.add(EditKind::change_type, 1, declaration, {{{declaration.begin(), first.word.data()}, ""}});
  for (const Node& variable : declaration.children) {
    if (variable[1].is_absent() && !causes::is_shared(variable))
      list.add(EditKind::initialise, 1.3, variable, {{after(variable), causes::is_array(variable) ? " = {}" : " = 0"}},
               "start");
  }
}

void change_update(EditList& list, const Node& update) {
  const bool is_assignment = update.kind == Kind::assignment;
  if (is_assignment && update.parent->kind != Kind::expression_statement && update.parent->kind != Kind::loop &&
      update.word == "=")
    list.replace(EditKind::change_operator, 1, update, update.word, "==");
  for (const char* word : {"=", "+=", "-="}) {
    if (update.is(Kind::assignment, {"=", "+=", "-=", "*="}))
      list.replace(EditKind::change_operator, word[0] == '-' ? 3 : 2, update, update.word, word);
  }
  for (const Name& name : update.word == "+=" || update.word == "-=" ? list.names_at(update) : std::vector<Name>()) {
    if (name.sort == Sort::real && name.declaration->kind == Kind::declarator &&
        causes::is_parameter(*name.declaration))
      list.replace(EditKind::change_term, 2.6, update[1],
                   fmt::format("{} * {}", name.text, operand_text(update[1], syntax::precedence("*"))));
  }
  if (update[0].kind != Kind::name && causes::is_device_code(update) &&
      (update.word == "++" || update.word == "+=" || update.word == "="))
    list.add(EditKind::make_atomic, update.word == "=" ? 3 : 1.2, update,
             {{update.text, fmt::format("atomicAdd(&{}, {})", update[0].text, is_assignment ? update[1].text : "1")}},
             "atomic");
}

void move_statement(EditList& list, const Node& block, std::size_t place) {
  const Node& statement = block[place];
  const std::string text(statement.text);
  const Node& owner = *block.parent;
  if (is_one_of(statement.kind, {Kind::expression_statement, Kind::if_statement, Kind::jump}))
    list.add(EditKind::remove_statement, 3.2, statement, {{statement.text, ""}});
  if (is_one_of(owner.kind, {Kind::loop, Kind::if_statement}) && owner.parent->kind == Kind::block) {
    if (place == 0)
      list.add(EditKind::move_statement, 2.2, statement, {{before(owner), text + " "}, {statement.text, ""}});
    if (place + 1 == block.children.size())
      list.add(EditKind::move_statement, 2.2, statement, {{statement.text, ""}, {after(owner), " " + text}});
  }
  if (place == 0) return;
  const Node& previous = block[place - 1];
  if (previous.kind != Kind::declaration && statement.kind != Kind::declaration)
    list.add(EditKind::move_statement, 2.8, statement,
             {{previous.text, text}, {statement.text, std::string(previous.text)}});
  const Node* body = previous.kind == Kind::loop                                      ? &previous[3]
                     : previous.kind == Kind::if_statement && previous[2].is_absent() ? &previous[1]
                                                                                      : nullptr;
  if (body != nullptr && statement.kind != Kind::declaration && body->end() == previous.end())
    list.add(EditKind::move_statement, 2.4, statement, {{before(*body), "{ "}, {after(statement), " }"}});
}

}  // namespace

void add_statement_edits(EditList& list) {
  const causes::Program& program = list.program;
  for (const Node* declaration : program.all(Kind::declaration)) change_declaration(list, *declaration);
  for (const Kind kind : {Kind::assignment, Kind::postfix, Kind::prefix}) {
    for (const Node* update : program.all(kind)) change_update(list, *update);
  }
  for (const Node* block : program.all(Kind::block)) {
    for (std::size_t place = 0; place < block->children.size(); ++place) move_statement(list, *block, place);
  }
  for (const Node* empty : program.all(Kind::empty_statement)) {
    const Node& outer = *empty->parent;
    if (outer.kind == Kind::if_statement || (outer.kind == Kind::loop && empty == &outer[3]))
      list.replace(EditKind::remove_statement, 0.5, *empty, "");
  }
  for (const Node* node : program.all(Kind::binary)) {
    const bool is_step = node->parent->kind == Kind::loop && node == &(*node->parent)[2];
    if (is_step || node->parent->kind == Kind::expression_statement)
      list.replace(EditKind::change_operator, 0.5, *node, node->word,
                   node->word == "==" ? "=" : std::string(node->word) + "=");
  }
}

}  // namespace gridmark::hints
