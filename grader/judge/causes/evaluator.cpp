#include "judge/causes/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "support/text.h"

namespace gridmark::causes {
namespace {

constexpr int kDeepestEvaluation = 120, kMostCalls = 2000;

/// Whether an assignment runs whenever the use does, and before it.
bool dominates(const Node& assignment, const Node& use) {
  const Node* statement = assignment.statement();
  return assignment.is(Kind::assignment, {"="}) && assignment[0].kind == Kind::name && statement != nullptr &&
         statement->kind == Kind::expression_statement && statement->parent->kind == Kind::block &&
         statement->parent->holds(use) && (assignment.parent == statement || assignment.parent->word == ",");
}

}  // namespace

std::optional<Symbol> built_in_of(const Node& node) {
  constexpr auto kNames = std::to_array<std::string_view>({"threadIdx", "blockIdx", "blockDim", "gridDim"});
  if (!node.is(Kind::member, {"x", "y", "z"})) return std::nullopt;
  const auto* name = std::ranges::find(kNames, node[0].text);
  if (name == kNames.end()) return std::nullopt;
  return built_in(static_cast<Symbol::Kind>(name - kNames.begin()), node.word[0] - 'x');
}

const Node* returned_by(const Node& callee) {
  if (callee.kind == Kind::macro) return &callee[1];
  const bool only_returns =
      callee.kind == Kind::function && callee[1].children.size() == 1 && callee[1][0].is(Kind::jump, {"return"});
  return only_returns ? &callee[1][0][0] : nullptr;
}

Polynomial Evaluator::value(const Node& expression) const {
  if (const auto known = known_.find(&expression); known != known_.end()) return known->second;
  // A value that depends on itself stays opaque.
  known_[&expression] = Polynomial(Symbol{Symbol::Kind::opaque, variable(expression).index, quoted(expression)});
  const Polynomial result = evaluate(expression, {});
  return known_[&expression] = result;
}

Polynomial Evaluator::evaluate(const Node& node, const Bindings& bindings) const {
  if (depth_ >= kDeepestEvaluation) return opaque(node);
  ++depth_;
  const Polynomial result = [&]() -> Polynomial {
    switch (node.kind) {
      case Kind::number:
        return is_floating_literal(node) ? opaque(node) : std::strtoll(std::string(node.word).c_str(), nullptr, 0);
      case Kind::name: return evaluate_name(node, bindings);
      case Kind::member: return evaluate_member(node);
      case Kind::binary: return evaluate_binary(node, bindings);
      case Kind::call: return evaluate_call(node, bindings);
      case Kind::size_of: return size_of(node);
      case Kind::parentheses:
      case Kind::cast: return evaluate(node[0], bindings);
      default: return node.is(Kind::prefix, {"-"}) ? evaluate(node[0], bindings) * -1 : opaque(node);
    }
  }();
  --depth_;
  return result.is_small() ? result : opaque(node);
}

const Node* Evaluator::definition_of(const Node& name) const {
  const Node* declared = name.kind == Kind::name ? program.declaration_of(name) : nullptr;
  if (declared == nullptr || declared->kind == Kind::function) return nullptr;
  if (declared->kind == Kind::macro) return (*declared)[0].is_absent() ? &(*declared)[1] : nullptr;
  const Node* last = declared;
  const Nodes& changes = program.changes_of(*declared);
  for (const Node* change : changes) {
    if (change->enclosing(Kind::function) != name.enclosing(Kind::function)) return nullptr;
    if (change->precedes(name)) last = change;
  }
  for (const Node* loop = name.enclosing(Kind::loop); loop != nullptr; loop = loop->enclosing(Kind::loop)) {
    const auto repeats = [&](const Node* change) { return loop->holds(*change); };
    if (!(*loop)[3].holds(*last) && std::ranges::any_of(changes, repeats)) return nullptr;
  }
  if (last != declared) return dominates(*last, name) ? &(*last)[1] : nullptr;
  if (!is_parameter(*declared)) return (*declared)[1].is_absent() ? nullptr : &(*declared)[1];
  const Nodes passed = program.arguments_for(*declared);
  return lab_argument(*declared) == nullptr && common_value(passed) ? passed[0] : nullptr;
}

const Node& Evaluator::resolved(const Node& expression) const {
  const Node* node = &expression.bare();
  for (int step = 0; step < kDeepestEvaluation; ++step) {
    const Node* definition = definition_of(*node);
    if (definition == nullptr) break;
    node = &definition->bare();
  }
  return *node;
}

Polynomial Evaluator::evaluate_name(const Node& name, const Bindings& bindings) const {
  const Node* declared = program.declaration_of(name);
  if (declared == nullptr) return evaluate_outer(name);
  if (const auto bound = bindings.find(declared); bound != bindings.end()) return bound->second;
  const bool is_variable = declared->kind == Kind::declarator;
  if (const Node* definition = definition_of(name)) {
    return value(definition->kind == Kind::list && definition->children.size() == 1 ? (*definition)[0] : *definition);
  }
  const Argument* argument = is_variable ? lab_argument(*declared) : nullptr;
  if (argument == nullptr || argument->is_array() || !program.changes_of(*declared).empty())
    return is_variable ? Polynomial(variable(*declared)) : opaque(name);
  return Polynomial(Symbol{Symbol::Kind::argument, place_of(*declared), argument->name});
}

Polynomial Evaluator::evaluate_outer(const Node& name) const {
  const Node* outer = macro_use_ != nullptr && name.enclosing(Kind::macro) != nullptr
                          ? program.visible(name.word, *macro_use_)
                          : nullptr;
  if (outer == nullptr || outer->kind != Kind::declarator || !program.changes_of(*outer).empty())
    return opaque(name, std::string(name.word));
  if (const Argument* argument = lab_argument(*outer))
    return Polynomial(Symbol{Symbol::Kind::argument, place_of(*outer), argument->name});
  return is_parameter(*outer) ? common_value(program.arguments_for(*outer)).value_or(opaque(name)) : value((*outer)[1]);
}

Polynomial Evaluator::evaluate_member(const Node& member) const {
  if (const std::optional<Symbol> symbol = built_in_of(member))
    return symbol->kind == Symbol::Kind::block_size ? block_size(member, symbol->index) : Polynomial(*symbol);
  const std::optional<Axes> axes = member.is(Kind::member, {"x", "y", "z"}) ? axes_of(member[0]) : std::nullopt;
  if (!axes || resolved(member[0]).kind == Kind::subscript) return opaque(member);
  const Node* extent = axes->at(member.word[0] - 'x');
  return extent != nullptr ? value(*extent) : 1;
}

Polynomial Evaluator::evaluate_binary(const Node& node, const Bindings& bindings) const {
  const Polynomial left = evaluate(node[0], bindings), right = evaluate(node[1], bindings);
  if (node.word == "+") return left + right;
  if (node.word == "-") return left - right;
  if (node.word == "*") return left * right;
  const std::int64_t by = right.constant().value_or(0);
  if (node.word == "<<" && by > 0 && by < 31) return left * (std::int64_t{1} << by);
  if (node.word == "/" && by > 0 && left.constant()) return left.offset() / by;
  const std::string name = fmt::format("({}) {} ({})", left.text(), node.word, right.text());
  return opaque(node, name.size() > kLongestQuotedLine ? digest({name}) : name);
}

Polynomial Evaluator::evaluate_call(const Node& call, const Bindings& bindings) const {
  const Node* callee = program.declaration_of(call);
  const Node* body = callee != nullptr ? returned_by(*callee) : nullptr;
  if (body == nullptr || (*callee)[0].children.size() != call.children.size() || ++calls_ > kMostCalls)
    return opaque(call);
  Bindings inner;
  for (std::size_t i = 0; i < call.children.size(); ++i) inner[&(*callee)[0][i][0]] = evaluate(call[i], bindings);
  const Node* const outer_use = std::exchange(macro_use_, call.enclosing(Kind::macro) != nullptr ? macro_use_ : &call);
  const Polynomial result = evaluate(*body, inner);
  macro_use_ = outer_use;
  const auto is_in_callee = [&](const Symbol& symbol) {
    return symbol.kind == Symbol::Kind::opaque && callee->holds(node_of(symbol));
  };
  return result.has_any(is_in_callee) ? opaque(call) : result;
}

Polynomial Evaluator::size_of(const Node& node) const {
  const std::size_t first = node.word.find_first_not_of("* ");
  const std::string_view inner = node.word.substr(std::min(first, node.word.size()));
  const Node* measured = program.visible(inner.substr(0, inner.find_first_of("[ ")), node);
  std::int64_t bytes = measured == nullptr ? bytes_of_type(node.word) : 0;
  if (measured != nullptr && measured->kind == Kind::declarator && !is_array(*measured)) {
    const bool is_element = first > 0 || contains(inner, "[");
    bytes = is_pointer(*measured) && !is_element ? bytes_of_type("*") : bytes_of_type(measured->parent->word);
  }
  return bytes != 0 ? bytes : opaque(node);
}

Polynomial Evaluator::opaque(const Node& node, std::string name) const {
  std::size_t place = variable(node).index;
  // Values with the same name are equal. One with no name equals no other.
  if (!name.empty()) place = opaque_places_.try_emplace(name, place).first->second;
  return Polynomial(
      Symbol{Symbol::Kind::opaque, place, name.empty() ? replaced(quoted(node), "`", "") : std::move(name)});
}

Symbol Evaluator::variable(const Node& declarator) const {
  // Nested nodes may start at one place, but then they differ in length.
  const std::size_t place = (declarator.begin() - program.text().data()) << 24 | declarator.text.size();
  nodes_.try_emplace(place, &declarator);
  return {Symbol::Kind::variable, place, std::string(declarator.word)};
}

std::optional<Polynomial> Evaluator::common_value(const Nodes& expressions) const {
  if (expressions.empty()) return std::nullopt;
  const Polynomial first = value(*expressions[0]);
  const bool agree = std::ranges::all_of(expressions, [&](const Node* other) { return value(*other) == first; });
  return agree ? std::optional(first) : std::nullopt;
}

std::optional<Axes> Evaluator::axes_of(const Node& shape) const {
  const Node& made = resolved(shape);
  Axes axes{};
  if (made.kind == Kind::list || made.is(Kind::call, {"dim3"})) {
    for (std::size_t axis = 0; axis < std::min<std::size_t>(made.children.size(), 3); ++axis) axes[axis] = &made[axis];
    return axes;
  }
  const Node* declared = program.declaration_of(made);
  if (declared != nullptr && declared->kind == Kind::declarator && has_word(declared->parent->word, "dim3") &&
      !is_parameter(*declared)) {
    // Its members may have been set one by one.
    if ((*declared)[1].kind == Kind::list) axes = axes_of((*declared)[1]).value_or(axes);
    for (const Node* change : program.changes_of(*declared)) {
      if (!change->is(Kind::assignment, {"="}) || !(*change)[0].is(Kind::member, {"x", "y", "z"}) ||
          change->parent->parent != declared->parent->parent)
        return std::nullopt;
      if (change->precedes(made)) axes[(*change)[0].word[0] - 'x'] = &(*change)[1];
    }
    return (*declared)[1].is_absent() || (*declared)[1].kind == Kind::list ? std::optional(axes) : std::nullopt;
  }
  if (made.kind == Kind::call && declared != nullptr && declared->kind == Kind::function &&
      has_word(declared->lead(), "dim3"))
    return std::nullopt;
  const bool is_unknown_variable =
      made.kind == Kind::name &&
      (declared == nullptr || declared->kind != Kind::declarator || !is_whole_number(*declared));
  if (is_unknown_variable || made.kind == Kind::conditional || made.kind == Kind::unknown) return std::nullopt;
  // Only a launch takes a number for a dim3, and so does a dim3's declaration.
  const Node* named = shape.bare().kind == Kind::name ? program.declaration_of(shape.bare()) : nullptr;
  const bool is_dim3 = named != nullptr && named->kind == Kind::declarator && has_word(named->parent->word, "dim3");
  if (shape.parent->kind == Kind::member && !is_dim3) return std::nullopt;
  return Axes{&made};
}

Polynomial Evaluator::block_size(const Node& place, std::size_t axis) const {
  Polynomial unknown(built_in(Symbol::Kind::block_size, axis));
  const Node* kernel = place.enclosing(Kind::function);
  const bool is_in_kernel = kernel != nullptr && is_kernel(*kernel);
  std::optional<std::int64_t> size;
  for (const Node* launch : is_in_kernel ? program.calls_of(*kernel) : program.all(Kind::launch)) {
    const std::optional<Axes> axes = launch->kind == Kind::launch ? axes_of((*launch)[0][1]) : std::nullopt;
    if (!axes) return unknown;
    const std::optional<std::int64_t> own = (*axes)[axis] != nullptr ? value(*(*axes)[axis]).constant() : 1;
    if (!own || (size && size != own)) return unknown;
    size = own;
  }
  return size ? *size : unknown;
}

const Argument* Evaluator::lab_argument(const Node& declarator) const {
  if (function == nullptr || function->driver || !is_parameter(declarator)) return nullptr;
  const bool is_entry = declarator.parent->parent->parent->word == function->name;
  return is_entry && place_of(declarator) < function->arguments.size() ? &function->arguments[place_of(declarator)]
                                                                       : nullptr;
}

std::vector<Polynomial> Evaluator::shape_of(const Argument& array) const {
  using enum Expression::Operation;
  std::vector<Polynomial> stack;
  for (const Expression& extent : array.shape) {
    for (const auto& [operation, number, place] : extent.terms) {
      if (operation == constant || operation == argument) {
        stack.push_back(operation == constant
                            ? static_cast<std::int64_t>(number)
                            : Polynomial(Symbol{Symbol::Kind::argument, place, function->arguments[place].name}));
        continue;
      }
      if (!is_one_of(operation, {add, subtract, multiply})) return {};
      const Polynomial right = stack.back();
      stack.pop_back();
      Polynomial& left = stack.back();
      left = operation == add ? left + right : operation == subtract ? left - right : left * right;
    }
  }
  return stack;
}

std::string Evaluator::spelling(const Polynomial& wanted, const Node& place) const {
  const Node* scope = place.enclosing(Kind::function);
  std::string best = wanted.text();
  bool is_found = false;
  const Nodes locals = program.locals_at(place);
  for (const Node* node : scope != nullptr && !wanted.constant() ? (*scope)[1].all() : Nodes()) {
    const bool is_value = node->kind == Kind::binary || built_in_of(*node) ||
                          (node->kind == Kind::name && std::ranges::count(locals, program.declaration_of(*node)) > 0);
    if (!is_value) continue;
    const std::optional<std::int64_t> more = (wanted - value(*node)).constant();
    if (!more) continue;
    const std::string own = replaced(quoted(*node), "`", "");
    const std::string text = *more == 0 ? own : fmt::format("{} {} {}", own, *more > 0 ? '+' : '-', std::abs(*more));
    if (!is_found || text.size() < best.size()) best = text;
    is_found = true;
  }
  return "`" + best + "`";
}

}  // namespace gridmark::causes
