// Indexes that do not fit the launch's geometry, or the shape of their array.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

constexpr const char* kPositionHelp =
    "a thread's place along x is blockIdx.x * blockDim.x + threadIdx.x, with the same axis in all three";

/// The built-in variable that a node is, or that it is a copy of.
std::optional<Symbol> built_in_behind(const Evaluator& values, const Node& node) {
  return built_in_of(values.resolved(node));
}

/// What is wrong with `left * right + added`, where all three are built-in variables. Empty if nothing is.
std::string formula_fault(Symbol left, Symbol right, const Symbol& added, const Evaluator& values, const Node& place) {
  using enum Symbol::Kind;
  if (right.is_position()) std::swap(left, right);
  if (left.kind == block_index && added.kind == thread_index) {
    if (right.kind == grid_size)
      return fmt::format("multiplies by {}, the number of blocks, and not by the size of one", right.name);
    const bool is_same_size = values.block_size(place, right.index) == values.block_size(place, added.index);
    if (right.kind == block_size && right.index != added.index && !is_same_size) return "mixes two axes";
    if (right.kind == block_size) return {};
  }
  if (left.kind == thread_index && right.kind == block_size && added.kind == block_index)
    return "has threadIdx and blockIdx in each other's places";
  if (left.is_position() && right.is_position()) return "multiplies two indexes";
  return left.is_position() && added.kind == block_size && right.kind == block_size ? "has no threadIdx" : "";
}

void find_wrong_formula(Analysis& analysis, const Node& sum) {
  const Evaluator& values = analysis.values;
  std::string fault;
  for (const std::size_t side : {0, 1}) {
    const Node& product = sum[side].bare();
    if (!product.is(Kind::binary, {"*"})) continue;
    const auto left = built_in_behind(values, product[0]), right = built_in_behind(values, product[1]),
               added = built_in_behind(values, sum[1 - side]);
    if (left && right && added) fault = formula_fault(*left, *right, *added, values, sum);
  }
  const Polynomial value = values.value(sum);
  for (std::size_t axis = 0; axis < 3 && fault.empty() && sum.parent->kind == Kind::declarator; ++axis) {
    const Symbol block = built_in(Symbol::Kind::block_index, axis), thread = built_in(Symbol::Kind::thread_index, axis);
    if (value.coefficient({block}) == 1 && value.coefficient({thread}) >= 1 && values.block_size(sum, axis) != 1)
      fault = fmt::format("does not multiply {} by the size of a block", block.name);
  }
  if (!fault.empty())
    analysis.blame_indexes(sum, fmt::format("{} on line {} {}", quoted(sum), sum.line, fault), kPositionHelp);
}

/// The innermost expression that an access derives from and whose value has this product.
const Node& maker_of(const Analysis& analysis, const Access& access, const Product& product) {
  const Node* maker = access.node;
  analysis.program.derives_from(*access.indexes[0], [&](const Node& node) {
    if (node.kind == Kind::binary && analysis.values.value(node).coefficient(product) != 0 &&
        (maker == access.node || !node.holds(*maker)))
      maker = &node;
    // A macro's body has no value of its own, so it is taken whole.
    if (node.kind == Kind::macro && !node[0].is_absent() && maker == access.node) maker = &node;
    return false;
  });
  return *maker;
}

void find_wrong_stride(Analysis& analysis, const Access& access) {
  if (access.is_declared() || access.shape.size() < 2) return;
  const std::vector<Polynomial> strides = strides_of(access.shape);
  if (strides[0].terms().size() != 1 || strides[0].constant()) return;
  const Polynomial index = analysis.values.value(*access.indexes[0]);
  const std::string rows =
      fmt::format("a row of `{}` has `{}` elements{}", access.name(), access.shape.back().text(),
                  strides.size() > 2 ? fmt::format(", and a plane `{}`", strides[strides.size() - 3].text()) : "");
  const char* const help =
      "an element lies at row * (length of a row) + column, and the length of a row is the number of columns";
  const auto is_extent = [&](const Symbol& symbol) {
    return std::ranges::count(analysis.values.function->size, symbol.index) > 0;
  };
  for (const auto& [product, coefficient] : index.terms()) {
    const Product arguments = arguments_in(product);
    Polynomial stride;
    stride.add(arguments, 1);
    const bool is_whole_array = arguments == product && stride == strides[0] * access.shape[0];
    if (std::ranges::count(strides, stride) > 0 || is_whole_array || !std::ranges::all_of(arguments, is_extent))
      continue;
    const Node& maker = maker_of(analysis, access, product);
    analysis
        .blame_indexes(maker,
                       fmt::format("the index of {} steps by `{}` on line {}, but {}", quoted(*access.node),
                                   stride.text(), maker.line, rows),
                       help)
        .other_line = access.node->line;
    return;
  }
  const auto along = [&](std::size_t axis) { return index.has(built_in(Symbol::Kind::block_index, axis)); };
  const bool is_plain = !index.has_any(
      [](const Symbol& symbol) { return !symbol.is_position() && symbol.kind != Symbol::Kind::block_size; });
  const bool is_moved =
      analysis.program.derives_from((*access.node)[0], [](const Node& node) { return node.kind == Kind::binary; });
  if (along(0) && along(1) && is_plain && !is_moved) {
    analysis.blame_indexes(*access.node,
                           fmt::format("the index of {} on line {} never uses the length of a row, but {}",
                                       quoted(*access.node), access.node->line, rows),
                           help);
  }
}

/// A copy of one of the lab's arrays in constant memory keeps that array's length of a row, however large its room is.
void find_wrong_stride_in_copy(Analysis& analysis, const Node& copy) {
  const Node* target = copy.children.size() > 2 && copy.enclosing(Kind::loop) == nullptr
                           ? analysis.program.root_variable(copy[0])
                           : nullptr;
  const Origin source = target != nullptr ? origin_of(analysis.values, copy[1]) : Origin();
  const std::vector<Polynomial> shape =
      source.arrays.size() == 1 ? analysis.values.shape_of(*source.arrays[0]) : std::vector<Polynomial>();
  if (shape.size() != 2 || shape[1].constant() || !source.allocations.empty()) return;
  for (const Access& access : analysis.accesses) {
    if (access.variable != target || access.coordinates.empty() || access.coordinates.back().has(Symbol::Kind::opaque))
      continue;
    const Polynomial index = access.coordinates.size() == 2
                                 ? access.coordinates[0] * access.shape[1] + access.coordinates[1]
                                 : access.coordinates[0];
    const Polynomial steps = index.varying();
    if (steps.terms().size() != 2 || steps.has(Symbol::Kind::argument)) continue;
    const std::int64_t stride =
        std::max(std::abs(steps.terms().begin()->second), std::abs(steps.terms().rbegin()->second));
    analysis
        .blame_values(*access.node,
                      fmt::format("{} on line {} takes a row to have {} elements, but the copy on line {} brings rows "
                                  "of `{}`, with no gaps",
                                  quoted(*access.node), access.node->line, stride, copy.line, shape[1].text()),
                      "a copy keeps the layout of its source: index it with the source's length of a row")
        .kinds.push_back(FindingKind::uninitialized_read);
  }
}

/// A loop over tiles must move on by as much as the block's threads load in one round.
void find_wrong_step(Analysis& analysis, const Access& load, std::size_t axis) {
  const Evaluator& values = analysis.values;
  const Polynomial& coordinate = load.coordinates[axis];
  const Polynomial rounds = coordinate.part([](const Symbol& symbol) { return symbol.kind == Symbol::Kind::variable; });
  if (rounds.terms().size() != 1 || rounds.terms().begin()->first.size() != 1) return;
  const auto& [counter, factor] = *rounds.terms().begin();
  const std::optional<CountedLoop> loop = counted_loop(values, values.node_of(counter[0]));
  const Interval range = range_at(values, coordinate - rounds, *load.node);
  const auto loads = std::ranges::count(analysis.accesses, load.variable, &Access::variable);
  if (!loop || !range.low || !range.high || !loop->step.constant() || loads != 1 || !loop->first.constant() ||
      coordinate.has(Symbol::Kind::block_index))
    return;
  const std::int64_t span = *range.high - *range.low + 1, step = loop->step.offset() * factor;
  const Node& maker = maker_of(analysis, load, counter);
  if (step != span) {
    analysis
        .blame_indexes(
            factor != 1 ? maker : *loop->loop,
            fmt::format(
                "each round of the loop on line {} reads {} of `{}`, but {} moves on by {} from one round to the next",
                loop->loop->line,
                span == 1 ? fmt::format("one {}", load.noun(axis)) : fmt::format("{} {}s", span, load.noun(axis)),
                load.name(), values.spelling(coordinate, *load.node), step),
            "either the counter steps by a whole tile, or it counts tiles and is multiplied by their size, but not "
            "both or neither")
        .other_line = factor != 1 ? loop->loop->line : maker.line;
  } else if (loop->first.constant().value_or(0) * factor + *range.low > 0 && !analysis.is_stencil()) {
    analysis.blame_values(*loop->loop,
                          fmt::format("the loop on line {} starts at {}, so nothing reads the first {} of `{}`",
                                      loop->loop->line, loop->first.text(), load.noun(axis), load.name()),
                          "indexes start at 0");
  }
}

/// A kernel's only loop over tiles, whose count is rounded down.
void find_lost_tile(Analysis& analysis, const Node& loop) {
  const Node* function = loop.enclosing(Kind::function);
  const auto waits = [](const Node* node) { return node->any(is_barrier); };
  if (function == nullptr || !loop[1].is(Kind::binary, {"<"}) || !waits(&loop)) return;
  const Node& limit = analysis.values.resolved(loop[1][1]);
  const auto takes_rest = [&](const Node& node) {
    return node.word == "%" || (node.kind == Kind::loop && loop.precedes(node)) ||
           (is_barrier(node) && !loop.holds(node));
  };
  const Polynomial extent = limit.is(Kind::binary, {"/"}) ? analysis.values.value(limit[0]) : 0;
  if (!extent.has(Symbol::Kind::argument) || extent.varying() != 0 || extent.offset() != 0 || function->any(takes_rest))
    return;
  analysis.blame_values(
      limit,
      fmt::format("{} on line {} rounds down, so the loop on line {} leaves out the last, partial tile", quoted(limit),
                  limit.line, loop.line),
      "round the number of tiles up, as in (n + tile - 1) / tile, and guard its loads");
}

}  // namespace

void find_index_mistakes(Analysis& analysis) {
  for (const Node* loop : analysis.program.all(Kind::loop)) find_lost_tile(analysis, *loop);
  for (const Node* sum : analysis.program.all(Kind::binary)) {
    if (sum->word == "+") find_wrong_formula(analysis, *sum);
  }
  for (const Access& access : analysis.accesses) find_wrong_stride(analysis, access);
  for (const Node* call : analysis.program.all(Kind::call)) {
    if (call->word.starts_with("cudaMemcpyToSymbol")) find_wrong_stride_in_copy(analysis, *call);
  }
  for (const Access& access : analysis.accesses) {
    for (std::size_t axis = 0;
         !access.writes && !access.is_declared() && access.shape.size() > 1 && axis < access.coordinates.size(); ++axis)
      find_wrong_step(analysis, access, axis);
  }
}

}  // namespace gridmark::causes
