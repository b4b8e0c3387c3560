// Variables whose type or memory space does not suit what they hold.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/rules.h"
#include "support/text.h"

namespace gridmark::causes {
namespace {

/// An operation has the later of its operands' types.
enum class Arithmetic : std::uint8_t { whole, unsigned_whole, other, single_precision, double_precision };

Arithmetic arithmetic_of_type(std::string_view type) {
  if (has_word(type, "double")) return Arithmetic::double_precision;
  if (has_word(type, "float")) return Arithmetic::single_precision;
  const bool is_unsigned = has_word(type, "unsigned") || has_word(type, "size_t") || contains(type, "uint");
  if (is_unsigned && bytes_of_type(type) >= 4) return Arithmetic::unsigned_whole;
  return bytes_of_type(type) != 0 && !contains(type, "half") ? Arithmetic::whole : Arithmetic::other;
}

/// A literal such as 0.5 counts as single precision, since it is often written so beside floats.
Arithmetic arithmetic_of(const Program& program, const Node& node, int macros = 0) {
  const auto of = [&](const Node& part) { return arithmetic_of(program, part, macros); };
  if (node.kind == Kind::number) return is_floating_literal(node) ? Arithmetic::single_precision : Arithmetic::whole;
  if (node.kind == Kind::cast) return contains(node.word, "*") ? Arithmetic::other : arithmetic_of_type(node.word);
  if (node.kind == Kind::parentheses || node.is(Kind::prefix, {"-", "+"})) return of(node[0]);
  if (node.kind == Kind::conditional) return std::max(of(node[1]), of(node[2]));
  if (node.is(Kind::binary, {"+", "-", "*", "/", "%"})) return std::max(of(node[0]), of(node[1]));
  if (node.kind == Kind::call && node.word.starts_with("tex")) return arithmetic_of_type(node.word);
  if (built_in_of(node)) return Arithmetic::unsigned_whole;
  const Node* declared = node.kind == Kind::subscript ? program.root_variable(node) : program.declaration_of(node);
  if (declared == nullptr || node.kind == Kind::call) return Arithmetic::other;
  if (declared->kind == Kind::macro && macros < 4) return arithmetic_of(program, (*declared)[1], macros + 1);
  const bool is_number = declared->kind == Kind::declarator &&
                         (node.kind == Kind::subscript || (!is_pointer(*declared) && !is_array(*declared)));
  return is_number ? arithmetic_of_type(declared->parent->word) : Arithmetic::other;
}

bool is_whole(Arithmetic type) { return type <= Arithmetic::unsigned_whole; }

void find_narrowing(Analysis& analysis, const Node& variable, const Node& value) {
  const Arithmetic own = arithmetic_of_type(variable.parent->word), given = arithmetic_of(analysis.program, value);
  const Function* function = analysis.values.function;
  if (function == nullptr || (!is_device_code(variable) && !is_device_code(value) && value.kind != Kind::name)) return;
  const ElementType result = function->first_result().type;
  if (is_whole(own) && given >= Arithmetic::single_precision && !is_integer(result) &&
      !has_word(variable.parent->word, "bool")) {
    analysis
        .blame_values(variable,
                      fmt::format("`{}` on line {} has an integer type, so it holds only whole numbers, and drops the "
                                  "fraction of what line {} gives it",
                                  variable.word, variable.line, value.line),
                      "declare it with the type of the values that it holds")
        .other_line = value.line;
  } else if (own == Arithmetic::single_precision && given == Arithmetic::double_precision &&
             result == ElementType::float64) {
    analysis
        .blame_values(variable,
                      fmt::format("`{}` on line {} has the type float, so it rounds the double that line {} gives it",
                                  variable.word, variable.line, value.line),
                      "this lab works in double precision throughout: declare it as double")
        .other_line = value.line;
  }
}

void find_signed_byte(Analysis& analysis, const Node& variable) {
  const std::string_view type = variable.parent->word;
  const Node* source = variable[1].bare().kind == Kind::subscript || is_pointer(variable)
                           ? analysis.program.root_variable(variable[1])
                           : nullptr;
  if (source == nullptr || !has_word(type, "char") || has_word(type, "unsigned") ||
      !has_word(source->parent->word, "unsigned"))
    return;
  analysis.blame_indexes(
      variable,
      fmt::format(
          "`{}` on line {} has the type char, which may be signed, so the bytes from 128 up turn negative in it",
          variable.word, variable.line),
      "keep a byte in an unsigned char");
}

void find_narrow_variables(Analysis& analysis) {
  const Program& program = analysis.program;
  for (const Node* variable : program.all(Kind::declarator)) {
    find_signed_byte(analysis, *variable);
    if (is_pointer(*variable)) continue;
    find_narrowing(analysis, *variable, (*variable)[1]);
    for (const Node* passed : is_parameter(*variable) ? program.arguments_for(*variable) : Nodes())
      find_narrowing(analysis, *variable, *passed);
    for (const Node* change : program.changes_of(*variable)) {
      if (change->kind == Kind::assignment) find_narrowing(analysis, *variable, (*change)[1]);
    }
  }
}

/// Whether the value of `node` goes straight into floating-point arithmetic or a floating-point variable.
bool feeds_floating(const Program& program, const Node& node) {
  const Node& outer = *node.parent;
  if (outer.kind == Kind::declarator) return &node == &outer[1] && is_floating(outer) && !is_pointer(outer);
  if (outer.kind != Kind::parentheses && !outer.is(Kind::binary, {"+", "-", "*", "/"})) return false;
  return arithmetic_of(program, outer) >= Arithmetic::single_precision || feeds_floating(program, outer);
}

void find_whole_divisions(Analysis& analysis) {
  for (const Node* node : analysis.program.all(Kind::binary)) {
    if (node->word != "/" || !is_whole(arithmetic_of(analysis.program, *node))) continue;
    const auto left = analysis.values.value((*node)[0]).constant(),
               right = analysis.values.value((*node)[1]).constant();
    if (!left || right.value_or(0) <= 0 || *left % *right == 0 || !feeds_floating(analysis.program, *node)) continue;
    analysis.blame_values(
        *node,
        fmt::format("{} on line {} divides integers, and so gives {}", quoted(*node), node->line, *left / *right),
        "write one of the two as a floating-point number");
  }
}

void find_unsigned_comparisons(Analysis& analysis) {
  for (const Node* node : analysis.program.all(Kind::binary)) {
    const bool is_mirrored = node->is(Kind::binary, {"<=", ">"}) && (*node)[0].text == "0";
    if (!is_mirrored && !(node->is(Kind::binary, {">=", "<"}) && (*node)[1].text == "0")) continue;
    const Node& tested = (*node)[is_mirrored ? 1 : 0];
    const auto subtracts = [](const Node& part) { return part.is(Kind::binary, {"-"}) || part.word == "--"; };
    if (arithmetic_of(analysis.program, tested) != Arithmetic::unsigned_whole ||
        !analysis.program.derives_from(tested, subtracts))
      continue;
    Suspect& suspect = analysis.blame_indexes(
        *node,
        fmt::format("{} on line {} is {} true: {} is unsigned, so it wraps round where it would go below zero",
                    quoted(*node), node->line, node->word.size() == 2 ? "always" : "never", quoted(tested)),
        "keep an index that may go below zero in an int; threadIdx, blockIdx and size_t are unsigned");
    suspect.kinds.push_back(FindingKind::timeout);
  }
}

void find_private_tiles(Analysis& analysis) {
  for (const Access& access : analysis.accesses) {
    const Node& array = *access.variable;
    if (!access.writes || !access.is_declared() || is_shared(array) || array.enclosing(Kind::function) == nullptr)
      continue;
    const auto is_own_slot = [](const Polynomial& index) { return index.has(Symbol::Kind::thread_index); };
    if (std::ranges::none_of(access.coordinates, is_own_slot)) continue;
    analysis
        .blame_values(array,
                      fmt::format("`{0}` on line {1} is not __shared__, so each thread has its own {0}, and never sees "
                                  "what the others store in theirs",
                                  array.word, array.line),
                      "declare a tile that the threads of a block fill together with __shared__")
        .kinds.push_back(FindingKind::uninitialized_read);
  }
}

}  // namespace

void find_type_mistakes(Analysis& analysis) {
  for (const auto rule : {find_private_tiles, find_unsigned_comparisons, find_narrow_variables, find_whole_divisions})
    rule(analysis);
}

}  // namespace gridmark::causes
