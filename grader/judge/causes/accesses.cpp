#include "judge/causes/accesses.h"

#include <algorithm>

namespace gridmark::causes {
namespace {

/// Whether a variable or an opaque value may already be multiplied by the length of a row.
bool may_hide_rows(const Evaluator& values, const Symbol& symbol) {
  if (symbol.kind != Symbol::Kind::variable && symbol.kind != Symbol::Kind::opaque) return false;
  return values.program.derives_from(values.node_of(symbol), [&](const Node& node) {
    const bool is_unknown_name = node.kind == Kind::name && node.enclosing(Kind::macro) != nullptr &&
                                 values.program.declaration_of(node) == nullptr;
    return is_unknown_name || (node.kind == Kind::declarator && values.lab_argument(node) != nullptr);
  });
}

std::vector<Polynomial> coordinates_of(const Evaluator& values, const Polynomial& index,
                                       const std::vector<Polynomial>& shape) {
  if (shape.size() == 1) return {index};
  const std::vector<Polynomial> strides = strides_of(shape);
  std::vector<Polynomial> coordinates(shape.size());
  for (const auto& [product, coefficient] : index.terms()) {
    Polynomial stride;
    stride.add(arguments_in(product), 1);
    Product rest = product;
    std::erase_if(rest, [](const Symbol& symbol) { return symbol.kind == Symbol::Kind::argument; });
    const auto axis = std::ranges::find(strides, stride);
    if (axis == strides.end()) return {};
    coordinates[axis - strides.begin()].add(rest, coefficient);
  }
  const bool is_flat = coordinates[shape.size() - 2].varying() == 0 && coordinates.back().varying() != 0;
  const bool is_hidden =
      coordinates.back().has_any([&](const Symbol& symbol) { return may_hide_rows(values, symbol); });
  return is_flat || is_hidden ? std::vector<Polynomial>() : coordinates;
}

/// Whether the pointer may have been moved from the start of its array.
bool may_be_offset(const Program& program, const Node& pointer) {
  return program.derives_from(pointer, [](const Node& node) {
    return node.kind == Kind::binary || node.is(Kind::assignment, {"+=", "-="}) || node.kind == Kind::postfix ||
           node.kind == Kind::cast || node.kind == Kind::unknown ||
           (node.is(Kind::prefix, {"&"}) && node[0].kind == Kind::subscript);
  });
}

/// The factors of the term `row * length` in an index, if it is a sum with one.
std::optional<std::pair<Polynomial, std::int64_t>> row_term(const Evaluator& values, const Node& index) {
  const Node* sum = &values.resolved(index);
  for (; sum->is(Kind::binary, {"+", "-"}); sum = &(*sum)[0]) {
    for (const Node& term : sum->children) {
      if (!term.is(Kind::binary, {"*"}) || (sum->word == "-" && &term == &(*sum)[1])) continue;
      for (const std::size_t side : {0, 1}) {
        const std::int64_t length = values.value(term[side]).constant().value_or(0);
        if (length >= 4 && values.value(term[1 - side]).varying() != 0)
          return std::pair(values.value(term[1 - side]), length);
      }
    }
  }
  return std::nullopt;
}

/// A flat tile that is indexed everywhere as `row * length + column` is treated as one with rows.
void give_flat_tiles_rows(const Evaluator& values, std::vector<Access>& accesses) {
  for (Access& access : accesses) {
    const auto term =
        access.is_in_tile() && access.shape.size() == 1 ? row_term(values, *access.indexes[0]) : std::nullopt;
    if (term) access.flat_row = term->second;
  }
  for (Access& access : accesses) {
    const auto agrees = [&](const Access& other) {
      return other.variable != access.variable || other.flat_row == access.flat_row;
    };
    const auto term =
        access.flat_row != 0 && access.shape[0].constant() ? row_term(values, *access.indexes[0]) : std::nullopt;
    if (!term || !std::ranges::all_of(accesses, agrees)) continue;
    access.coordinates = {term->first, access.coordinates[0] - term->first * access.flat_row};
    access.shape = {access.shape[0].offset() / access.flat_row, access.flat_row};
  }
}

void add_shape(const Evaluator& values, const Node& base, Access& access) {
  if (access.is_declared()) {
    const std::vector<Node>& extents = (*access.variable)[0].children;
    if (extents.size() != access.indexes.size() || extents[0].is_absent()) return;
    for (const Node& extent : extents) access.shape.push_back(values.value(extent));
    for (const Node* index : access.indexes) access.coordinates.push_back(values.value(*index));
    return;
  }
  access.origin = origin_of(values, base);
  // The student decides what shape scratch memory has.
  const auto shaped =
      std::ranges::find_if(access.origin.arrays, [](const Argument* a) { return a->role != Role::scratch; });
  if (shaped == access.origin.arrays.end() || access.indexes.size() != 1 || access.origin.pitched_allocation()) return;
  const std::vector<Polynomial> shape = values.shape_of(**shaped);
  const auto agrees = [&](const Argument* a) { return a->role == Role::scratch || values.shape_of(*a) == shape; };
  if (shape.empty() || !std::ranges::all_of(access.origin.arrays, agrees)) return;
  access.shape = shape;
  if (shape.size() == 1 || !may_be_offset(values.program, base))
    access.coordinates = coordinates_of(values, values.value(*access.indexes[0]), shape);
}

}  // namespace

const Node* Origin::pitched_allocation() const {
  const auto call = std::ranges::find(allocations, "cudaMallocPitch", &Node::word);
  return call != allocations.end() ? *call : nullptr;
}

Origin origin_of(const Evaluator& values, const Node& pointer) {
  Origin origin;
  values.program.derives_from(pointer, [&](const Node& node) {
    const Argument* argument = node.kind == Kind::declarator ? values.lab_argument(node) : nullptr;
    if (argument != nullptr && argument->is_array()) origin.arrays.push_back(argument);
    if (node.kind == Kind::call && node.word.starts_with("cudaMalloc")) origin.allocations.push_back(&node);
    return false;
  });
  return origin;
}

const char* Access::noun(std::size_t axis) const {
  constexpr std::array kInnermostFirst{"column", "row", "plane"};
  return shape.size() == 1 ? "element" : kInnermostFirst[std::min<std::size_t>(shape.size() - 1 - axis, 2)];
}

const Node* Access::stored() const {
  return writes && node->parent->kind == Kind::assignment ? &(*node->parent)[1] : nullptr;
}

std::vector<Access> accesses_of(const Evaluator& values) {
  std::vector<Access> accesses;
  for (const Node* node : values.program.all(Kind::subscript)) {
    const Node& outer = *node->parent;
    const bool is_first = outer.children.data() == node;
    if (!is_device_code(*node) || (outer.kind == Kind::subscript && is_first)) continue;
    Access access{.node = node};
    const Node* base = node;
    for (; base->kind == Kind::subscript; base = &(*base)[0])
      access.indexes.insert(access.indexes.begin(), &(*base)[1]);
    access.variable = base->kind == Kind::name ? values.program.root_variable(*base) : nullptr;
    if (access.variable == nullptr) continue;
    access.writes = (outer.kind == Kind::assignment && is_first) || outer.kind == Kind::postfix ||
                    outer.is(Kind::prefix, {"++", "--"});
    access.reads = !access.writes || outer.word != "=";
    add_shape(values, *base, access);
    accesses.push_back(std::move(access));
  }
  give_flat_tiles_rows(values, accesses);
  return accesses;
}

std::vector<Polynomial> strides_of(const std::vector<Polynomial>& shape) {
  std::vector<Polynomial> strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Product arguments_in(const Product& product) {
  Product arguments = product;
  std::erase_if(arguments, [](const Symbol& symbol) { return symbol.kind != Symbol::Kind::argument; });
  return arguments;
}

}  // namespace gridmark::causes
