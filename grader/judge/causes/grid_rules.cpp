// Grids that do not cover their array.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"
#include "support/text.h"

namespace gridmark::causes {
namespace {

/// How the number of blocks along one axis is worked out.
struct BlockCount {
  const Node* node;
  Polynomial elements, per_block;
  bool rounds_up = false;
};

std::optional<BlockCount> block_count(const Analysis& analysis, const Node& extent) {
  const Evaluator& values = analysis.values;
  const Node& node = values.resolved(extent);
  if (node.is(Kind::binary, {"/"})) {
    BlockCount count{&node, values.value(node[0]), values.value(node[1])};
    const std::optional<std::int64_t> per_block = count.per_block.constant();
    count.rounds_up = !per_block || count.elements.offset() >= *per_block - (analysis.is_stencil() ? 3 : 1);
    return count;
  }
  const bool is_ceiling =
      node.kind == Kind::call && node.children.size() == 1 && (node.word.ends_with("ceil") || node.word == "ceilf");
  if (is_ceiling || node.is(Kind::binary, {"+"})) {
    std::optional<BlockCount> count = node[0].bare().kind != Kind::name ? block_count(analysis, node[0]) : std::nullopt;
    const auto is_floating_value = [](const Node& part) {
      return is_floating_literal(part) || (part.kind == Kind::declarator && is_floating(part)) ||
             (part.kind == Kind::cast && (has_word(part.word, "float") || has_word(part.word, "double")));
    };
    if (count)
      count->rounds_up =
          count->rounds_up || !is_ceiling || analysis.program.derives_from(*count->node, is_floating_value);
    return count;
  }
  const Node* callee = node.kind == Kind::call ? analysis.program.declaration_of(node) : nullptr;
  const Node* body = callee != nullptr && node.children.size() == 2 ? returned_by(*callee) : nullptr;
  if (body == nullptr || !contains(body->text, "/")) return std::nullopt;
  const bool rounds_up = contains(body->text, "+") || contains(body->text, "ceil");
  return BlockCount{rounds_up ? &node : body, values.value(node[0]), values.value(node[1]), rounds_up};
}

/// How a kernel uses blockIdx along one axis, as its guards show.
struct BlockUse {
  std::int64_t step = 0;  ///< from one block to the next
  std::vector<Product> extents;
  const Node* guard = nullptr;
};

BlockUse block_use(const Analysis& analysis, const Node& kernel, std::size_t axis) {
  BlockUse use;
  for (const Node* node : kernel.all(Kind::binary)) {
    if (!node->is(Kind::binary, {"<", "<=", ">", ">="})) continue;
    const Polynomial excess = analysis.values.value((*node)[0]) - analysis.values.value((*node)[1]);
    const std::int64_t step = std::abs(excess.coefficient({built_in(Symbol::Kind::block_index, axis)}));
    const Polynomial extent = excess - excess.varying() - excess.offset();
    if (step == 0 || extent.terms().size() != 1 || excess.part(&Symbol::is_position).has(Symbol::Kind::argument))
      continue;
    use.step = std::max(use.step, step);
    use.extents.push_back(extent.terms().begin()->first);
    if (use.guard == nullptr) use.guard = node;
  }
  return use;
}

/// The wrong results that a grid which stops short can give.
void explain_short_grid(Suspect& suspect) {
  using enum Symptom;
  suspect.symptoms = {nothing_written, grid_rounded_down, grid_too_small, grid_swapped,
                      halo_counted,    guard_too_tight,   follows};
  suspect.kinds = {FindingKind::wrong_result};
}

void find_short_axis(Analysis& analysis, const Node& launch, const Node& kernel, const Node& extent, std::size_t axis) {
  const BlockUse use = block_use(analysis, kernel, axis);
  const std::string index = built_in(Symbol::Kind::block_index, axis).name;
  if (const std::optional<std::int64_t> fixed = analysis.values.value(extent).constant();
      fixed && use.guard != nullptr) {
    analysis.blame_values(
        extent,
        fmt::format("the grid on line {} has {} along {} at every size, so it reaches only {} elements", extent.line,
                    counted(*fixed, "block"), "xyz"[axis], *fixed * use.step),
        "work the number of blocks out from the array's extent, or let each thread loop over the array");
  }
  const std::optional<BlockCount> count = block_count(analysis, extent);
  const Polynomial sized_by = count ? count->elements - count->elements.offset() : 0;
  if (!count || sized_by == 0) return;
  if (use.guard != nullptr && sized_by.varying() == 0 &&
      std::ranges::count(use.extents, sized_by.terms().begin()->first) == 0) {
    analysis
        .blame_values(
            *count->node,
            fmt::format("line {} sizes the grid's {} by `{}`, but {} on line {} shows that {} runs over another extent",
                        count->node->line, "xyz"[axis], sized_by.text(), quoted(*use.guard), use.guard->line, index),
            "size each axis of the grid by the extent that the kernel indexes with it; x and y may be swapped on one "
            "side")
        .other_line = use.guard->line;
    analysis.suspects.back().kinds.push_back(FindingKind::uninitialized_read);
  } else if (use.step > 0 && count->per_block.constant().value_or(0) > use.step) {
    analysis
        .blame_values(*count->node,
                      fmt::format("line {} counts one block for every {} elements along {}, but the kernel moves on by "
                                  "only {} for each {}",
                                  count->node->line, count->per_block.text(), "xyz"[axis], use.step, index),
                      "one of the two is wrong: the grid's divisor and what blockIdx is multiplied by are both the "
                      "number of elements that one block takes along that axis")
        .other_line = use.guard->line;
    analysis.suspects.back().kinds.push_back(FindingKind::uninitialized_read);
  } else if (!count->rounds_up) {
    Suspect& suspect = analysis.blame_values(
        *count->node,
        fmt::format("{} on line {} divides integers and rounds down, so the grid has no block for what is left over",
                    quoted(*count->node), count->node->line),
        "round the number of blocks up, as in (n + tile - 1) / tile");
    suspect.other_line = launch.line;
    suspect.kinds.insert(suspect.kinds.end(), {FindingKind::launch_error, FindingKind::uninitialized_read});
    // With several kernels, another may take what is left over.
    if (analysis.program.all(Kind::launch).size() > 1) explain_short_grid(suspect);
  }
}

/// Compares what one block writes with how far the next block is from it.
void find_block_spacing(Analysis& analysis, const Access& store, std::size_t axis) {
  const Polynomial& coordinate = store.coordinates[axis];
  const Polynomial start =
      coordinate.part([](const Symbol& symbol) { return symbol.kind == Symbol::Kind::block_index; });
  if (start.terms().size() != 1 || start.terms().begin()->first.size() != 1) return;
  const auto& [index, step] = *start.terms().begin();
  const Interval range = range_at(analysis.values, coordinate - start, *store.node);
  if (!range.low || !range.high || *range.high - *range.low + 1 == step) return;
  const std::int64_t span = *range.high - *range.low + 1;
  const auto made = std::ranges::find_if(analysis.program.all(Kind::binary), [&](const Node* node) {
    return store.function()->holds(*node) && analysis.values.value(*node) == start;
  });
  const Node& place = made != analysis.program.all(Kind::binary).end() ? **made : *store.node;
  const std::string cause =
      fmt::format("a block writes {} of `{}`, but line {} moves on by {} for each {}, so the blocks {}",
                  counted(span, store.noun(axis)), store.name(), place.line, step, index[0].name,
                  span > step ? "overlap" : "leave gaps");
  const char* const help = "blockIdx is multiplied by the number of elements that one block writes along that axis";
  if (span > step) {
    analysis.blame_access(store, place, cause, help).kinds = {FindingKind::race};
  } else {
    analysis.blame_values(place, cause, help).symptoms = {Symptom::gaps_unwritten};
  }
}

}  // namespace

void find_grid_mistakes(Analysis& analysis) {
  for (const Access& store : analysis.accesses) {
    for (std::size_t axis = 0; store.writes && !store.is_declared() && axis < store.coordinates.size(); ++axis)
      find_block_spacing(analysis, store, axis);
  }
  for (const Node* launch : analysis.program.all(Kind::launch)) {
    const Node* kernel = analysis.program.declaration_of(*launch);
    const std::optional<Axes> axes = analysis.values.axes_of((*launch)[0][0]);
    if (kernel == nullptr || !axes || has_word(kernel->text, "gridDim")) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if ((*axes)[axis] != nullptr) find_short_axis(analysis, *launch, *kernel, *(*axes)[axis], axis);
    }
  }
}

}  // namespace gridmark::causes
