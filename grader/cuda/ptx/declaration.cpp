#include <bit>

#include "cuda/ptx/parser.h"

namespace gridmark::ptx {
namespace {

constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40;

void parse_address(Lexer& in, Variable& variable, unsigned skipped_bytes) {
  const bool generic = in.accept("generic");
  if (generic) in.expect("(");
  Relocation relocation{variable.initial.size(), bytes_of(variable.type), skipped_bytes, std::string(in.take_word()),
                        0};
  if (generic) in.expect(")");
  if (in.accept("+")) relocation.addend = in.take_integer();
  variable.relocations.push_back(std::move(relocation));
}

void parse_element(Lexer& in, Variable& variable) {
  std::uint64_t bits = 0;
  if (in.at_number() || in.peek() == "-") {
    const Operand number = in.take_number();
    bits = number.bits;
    if (variable.type == Type::f32 && number.kind == Operand::Kind::real) {
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
    }
    if (in.accept("(")) {  // the number was a mask that picks one byte of an address
      parse_address(in, variable, std::countr_zero(bits) / 8 % 8);
      in.expect(")");
    }
  } else {
    parse_address(in, variable, 0);
  }
  for (unsigned i = 0; i < bytes_of(variable.type); ++i) variable.initial.push_back(i < 8 ? bits >> (8 * i) : 0);
}

void parse_initializer(Lexer& in, Variable& variable) {
  int depth = 0;
  do {
    while (in.accept("{")) ++depth;
    parse_element(in, variable);
    while (depth > 0 && in.accept("}")) --depth;
  } while (depth > 0 && in.accept(","));
  if (depth > 0) in.fail("expected `}`");
  variable.bytes = std::max<std::uint64_t>(variable.bytes, variable.initial.size());
}

}  // namespace

std::optional<Space> space_directive(std::string_view token) {
  return token.starts_with('.') ? parse_enum<Space>(token.substr(1)) : std::nullopt;
}

Variable parse_variable(Lexer& in) {
  const std::optional<Space> space = space_directive(in.peek());
  if (!space) in.fail("expected a state space");
  in.take();
  Variable variable{.space = *space};
  std::uint64_t elements = 1;
  std::uint64_t alignment = 0;
  bool describes_pointee = false;
  while (in.peek().starts_with('.')) {
    const std::string_view word = in.take().substr(1);
    if (word == "align") {
      const std::uint64_t value = in.take_integer();
      if (!describes_pointee) alignment = value;
    } else if (word == "attribute") {
      in.skip_past(")");
      variable.managed = true;
    } else if (word == "ptr") {
      describes_pointee = true;
    } else if (word == "v2" || word == "v4") {
      elements = word[1] - '0';
    } else if (const auto type = parse_enum<Type>(word)) {
      variable.type = *type;
    } else if (!describes_pointee) {
      in.fail("unknown directive in a declaration");
    }
  }
  variable.name = in.take_word();
  variable.bytes = elements * bytes_of(variable.type);
  if (alignment == 0) alignment = variable.bytes;
  if (!std::has_single_bit(alignment) || alignment > 65536) in.fail("impossible alignment");
  variable.alignment = alignment;
  while (in.accept("[")) {
    variable.is_array = true;
    const std::uint64_t extent = in.peek() == "]" ? 0 : in.take_integer();
    if (extent != 0 && variable.bytes > kLargestVariable / extent) in.fail("impossible array size");
    variable.bytes *= extent;
    in.expect("]");
  }
  if (in.accept("=")) parse_initializer(in, variable);
  return variable;
}

}  // namespace gridmark::ptx
