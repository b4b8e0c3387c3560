// Tiles that are too small, or are read otherwise than they were filled.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

bool is_thread_index(const Symbol& symbol) { return symbol.kind == Symbol::Kind::thread_index; }

/// The loop whose counter alone makes an index.
std::optional<CountedLoop> loop_of(const Evaluator& values, const Polynomial& index) {
  const Polynomial counter = index.part([](const Symbol& symbol) { return symbol.kind == Symbol::Kind::variable; });
  if (counter.terms().size() != 1 || counter.terms().begin()->first.size() != 1) return std::nullopt;
  return counted_loop(values, values.node_of(counter.terms().begin()->first[0]));
}

void find_overrun(Analysis& analysis, const Access& access, std::size_t axis) {
  const Evaluator& values = analysis.values;
  const Interval range = range_at(values, access.coordinates[axis], *access.node);
  const std::optional<std::int64_t> extent = access.shape[axis].constant();
  const bool is_before = range.low.value_or(0) < 0;
  if (!extent || (!is_before && range.high.value_or(0) < *extent)) return;
  const std::size_t rank = access.shape.size();
  const std::string start =
      fmt::format("in {} on line {}, the {}index goes {} to {}", quoted(*access.node), access.node->line,
                  rank == 1          ? ""
                  : axis + 1 == rank ? "last "
                  : axis == 0        ? "first "
                                     : "middle ",
                  is_before ? "down" : "up", is_before ? *range.low : *range.high);
  if (is_before) {
    analysis.blame_access(access, *access.node, start,
                          "either the first thread must not make this access, as when it is only there to load a halo, "
                          "or the tile needs a slot before that thread's own");
    return;
  }
  const std::string declared =
      fmt::format("{}, but line {} declares that extent as {}", start, access.variable->line, *extent);
  const std::optional<CountedLoop> loop = loop_of(values, access.coordinates[axis]);
  const std::int64_t mirrored = access.shape[rank - 1 - axis].constant().value_or(0);
  if (loop && (*loop->loop)[1].word == "<=") {
    analysis.blame_access(
        access, (*loop->loop)[1],
        fmt::format("{} on line {} takes one round too many: {}", quoted((*loop->loop)[1]), loop->loop->line, declared),
        "indexes start at 0, so the last one is one less than the extent");
  } else {
    analysis.blame_access(
        access, *access.variable, declared + (axis + 1 == rank && rank > 1 ? ", so the index overruns its row" : ""),
        mirrored > *range.high
            ? "the other extent would hold it: the extents in the declaration, or the indexes, are in the wrong order"
            : "either the tile is too small, as a halo needs slots on both sides, or the last threads must not make "
              "this access");
  }
}

void find_mixed_rows(Analysis& analysis, const Access& read) {
  const Access* fill = nullptr;
  for (const Access& other : analysis.accesses) {
    if (other.variable != read.variable || !other.writes) continue;
    if (other.flat_row == 0 || other.flat_row == read.flat_row) return;
    fill = &other;
  }
  if (fill == nullptr) return;
  analysis
      .blame_indexes(
          *read.node,
          fmt::format("{} on line {} takes a row of the tile to have {} slots, but {} on line {} fills rows of {}",
                      quoted(*read.node), read.node->line, read.flat_row, quoted(*fill->node), fill->node->line,
                      fill->flat_row),
          "a flat tile must be read with the same length of a row as it is filled with, padding included")
      .other_line = fill->node->line;
}

/// A loop that goes through a tile's row or column must take all of it.
void find_short_loop(Analysis& analysis, const Access& read, std::size_t axis) {
  const std::optional<CountedLoop> loop = loop_of(analysis.values, read.coordinates[axis]);
  if (!loop || read.coordinates[axis] != Polynomial(analysis.values.variable(*loop->counter)) || loop->step != 1)
    return;
  const Interval taken = range_at(analysis.values, read.coordinates[axis], *read.node);
  Interval filled;
  for (const Access& other : analysis.accesses) {
    if (other.variable != read.variable || &other == &read) continue;
    if (other.reads || other.coordinates.empty()) return;
    filled = range_at(analysis.values, other.coordinates[axis], *other.node);
  }
  if (!taken.low || !taken.high || !filled.low || !filled.high ||
      (*taken.low <= *filled.low && *taken.high >= *filled.high))
    return;
  analysis.blame_values(
      *loop->loop,
      fmt::format("the loop on line {} takes the slots {} to {} of `{}`, but the block fills {} to {}",
                  loop->loop->line, *taken.low, *taken.high, read.name(), *filled.low, *filled.high),
      "the loop's bounds must take in the whole tile");
}

/// A store into a tile of what was read from one of the lab's arrays.
struct Fill {
  const Access *slot, *source;
};

std::vector<Fill> fills_of(const Analysis& analysis, const Node& tile) {
  std::vector<Fill> fills;
  for (const Access& slot : analysis.accesses) {
    if (slot.variable != &tile || slot.stored() == nullptr || slot.coordinates.empty()) continue;
    const Node& value = analysis.values.resolved(*slot.stored());
    const Access* source = analysis.access_at(value.kind == Kind::conditional ? value[1].bare() : value);
    if (source != nullptr && !source->is_declared() && !source->shape.empty() && slot.node->parent->word == "=")
      fills.push_back({&slot, source});
  }
  return fills;
}

/// The flat index of the element that would be in the tile's first slot, by this fill.
Polynomial corner_of(const Evaluator& values, const Fill& fill) {
  const std::vector<Polynomial> strides = strides_of(fill.source->shape);
  Polynomial corner = values.value(*fill.source->indexes[0]);
  for (std::size_t inner = 1; inner <= fill.slot->coordinates.size(); ++inner)
    corner = corner - *(fill.slot->coordinates.end() - inner) * *(strides.end() - inner);
  return corner;
}

bool disagree(const Evaluator& values, const Fill& main, const Fill& halo) {
  if (main.source->variable != halo.source->variable || main.slot->coordinates.size() > main.source->shape.size())
    return false;
  const Polynomial error =
      at_fixed_threads(values, corner_of(values, halo) - corner_of(values, main), *halo.slot->node);
  return error != 0 && error.varying() == 0;
}

/// The first fill is that of each thread's own slot, and the others are those of the halo.
void find_misplaced_fill(Analysis& analysis, const std::vector<Fill>& fills) {
  const auto is_for_all = [&](const Polynomial& index) {
    return at_fixed_threads(analysis.values, index, *fills[0].slot->node).has_any(is_thread_index);
  };
  const auto is_odd = [&](const Fill& halo) { return disagree(analysis.values, fills[0], halo); };
  const auto odd = std::ranges::find_if(fills, is_odd);
  if (odd == fills.end() || !std::ranges::all_of(fills[0].slot->coordinates, is_for_all)) return;
  const bool is_outvoted = fills.size() > 2 && std::all_of(fills.begin() + 1, fills.end(), is_odd);
  const Fill &wrong = is_outvoted ? fills[0] : *odd, &other = is_outvoted ? *odd : fills[0];
  Suspect& suspect = analysis.blame_values(
      *wrong.slot->node,
      fmt::format(
          "line {} fills {} from {}, which is not the element that belongs in that slot if {} holds {}, as on line {}",
          wrong.slot->node->line, quoted(*wrong.slot->node), quoted(*wrong.source->node), quoted(*other.slot->node),
          quoted(*other.source->node), other.slot->node->line),
      "slots must lie as far apart, and in the same direction, as the elements that they hold");
  suspect.other_line = other.slot->node->line;
  suspect.kinds.push_back(FindingKind::uninitialized_read);
}

/// A tile whose every slot is read only by the thread that filled it moves nothing between threads.
void find_idle_tile(Analysis& analysis, const Fill& fill) {
  const Access* read = nullptr;
  for (const Access& access : analysis.accesses) {
    if (access.variable != fill.slot->variable || !access.reads) continue;
    // Two loops over the tile have counters of their own, which are told by their names.
    if (!std::ranges::equal(access.coordinates, fill.slot->coordinates, {}, &Polynomial::text, &Polynomial::text))
      return;
    read = &access;
  }
  if (read == nullptr || read->coordinates.size() != 2 || analysis.values.function->work != Work::rearranging) return;
  analysis
      .blame_values(
          *read->node,
          fmt::format(
              "{} on line {} is the slot that the same thread filled on line {}, so the tile rearranges nothing",
              quoted(*read->node), read->node->line, fill.slot->node->line),
          "to turn a tile over, read it with its two indexes exchanged")
      .kinds.push_back(FindingKind::uninitialized_read);
}

/// An element of one of the lab's arrays that a kernel reads, directly or from a tile.
struct Operand {
  const Access *read, *source;
  std::vector<Polynomial> coordinates;
};

std::optional<Operand> operand_in_tile(const Analysis& analysis, const Access& read) {
  const std::vector<Fill> fills = fills_of(analysis, *read.variable);
  if (fills.empty() || fills[0].source->coordinates.empty() || read.coordinates.size() != 2) return std::nullopt;
  Operand operand{&read, fills[0].source, fills[0].source->coordinates};
  // The thread that filled a slot is not the one that reads it, so its index is first given a name of its own.
  const auto filler = [](std::size_t axis) { return Symbol{Symbol::Kind::opaque, axis, "filler"}; };
  for (const bool is_naming : {true, false}) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Polynomial& slot = fills[0].slot->coordinates[axis];
      const Polynomial thread = slot.part(is_thread_index);
      if (thread.terms().size() != 1 || thread.terms().begin()->second != 1 ||
          thread.terms().begin()->first.size() != 1)
        return std::nullopt;
      for (Polynomial& coordinate : operand.coordinates) {
        coordinate = is_naming ? coordinate.substituted(thread.terms().begin()->first[0], Polynomial(filler(axis)))
                               : coordinate.substituted(filler(axis), read.coordinates[axis] - (slot - thread));
      }
    }
  }
  return operand;
}

/// The axis with this extent, if exactly one has it.
std::optional<std::size_t> axis_with(const Access& access, const Polynomial& extent) {
  if (std::ranges::count(access.shape, extent) != 1) return std::nullopt;
  return std::ranges::find(access.shape, extent) - access.shape.begin();
}

std::string operand_text(const Analysis& analysis, const Operand& operand, std::size_t axis) {
  const std::string element =
      fmt::format("{} {} of `{}`", operand.source->noun(axis),
                  analysis.values.spelling(operand.coordinates[axis], *operand.read->node), operand.source->name());
  if (operand.read == operand.source) return fmt::format("{} is in {}", quoted(*operand.read->node), element);
  return fmt::format("{}, as line {} fills the tile, is from {}", quoted(*operand.read->node),
                     operand.source->node->line, element);
}

/// Arrays that share an extent are indexed alike along it: row i of a product comes from row i of its left factor.
void find_crossed_axes(Analysis& analysis, const Access& store, const std::vector<Operand>& operands) {
  const auto is_plain = [&](const Polynomial& coordinate) {
    return !coordinate.has_any([&](const Symbol& symbol) {
      const std::optional<CountedLoop> loop = symbol.kind == Symbol::Kind::variable
                                                  ? counted_loop(analysis.values, analysis.values.node_of(symbol))
                                                  : std::nullopt;
      return symbol.kind == Symbol::Kind::opaque ||
             (symbol.kind == Symbol::Kind::variable && (!loop || loop->first.varying() != 0));
    });
  };
  const char* const help =
      "follow one element from its array to this line: two indexes are exchanged, or one is the wrong variable";
  for (const Operand& operand : operands) {
    for (std::size_t axis = 0; axis < operand.coordinates.size(); ++axis) {
      const Polynomial &extent = operand.source->shape[axis], &own = operand.coordinates[axis];
      if (!axis_with(*operand.source, extent) || !is_plain(own)) continue;
      const Node& node = *operand.read->node;
      if (const std::optional<std::size_t> stored = axis_with(store, extent)) {
        const Polynomial& target = store.coordinates[*stored];
        if (!is_plain(target) || target.constant() ||
            own.part(&Symbol::is_position) == target.part(&Symbol::is_position))
          continue;
        analysis
            .blame_indexes(node,
                           fmt::format("on line {}, {}, but the thread stores into {} {} of `{}`", node.line,
                                       operand_text(analysis, operand, axis), store.noun(*stored),
                                       analysis.values.spelling(target, *store.node), store.name()),
                           help)
            .other_line = operand.source->node->line;
        analysis.suspects.back().access_lines = {node.line, operand.source->node->line, store.node->line};
        return;
      }
      for (const Operand& other : operands) {
        const std::optional<std::size_t> shared = axis_with(*other.source, extent);
        if (other.read->node->parent != node.parent || node.parent->word != "*" || !shared ||
            !is_plain(other.coordinates[*shared]) || other.coordinates[*shared] == own)
          continue;
        analysis.blame_values(
            node,
            fmt::format("in the product on line {}, {}, but {}", node.line, operand_text(analysis, operand, axis),
                        operand_text(analysis, other, *shared)),
            help);
        return;
      }
    }
  }
}

void find_crossed_axes(Analysis& analysis, const Node& kernel) {
  const bool exchanges = has_word(kernel.text, "__shared__") || kernel.text.find("__shfl") != std::string_view::npos;
  std::vector<Operand> operands;
  std::vector<const Access*> stores;
  for (const Access& access : analysis.accesses) {
    if (access.function() != &kernel) continue;
    if (access.writes && !access.is_declared()) stores.push_back(&access);
    if (access.writes) continue;
    if (const std::optional<Operand> operand = access.is_in_tile() ? operand_in_tile(analysis, access) : std::nullopt)
      operands.push_back(*operand);
    if (!exchanges && !access.is_declared() && access.coordinates.size() > 1)
      operands.push_back({&access, &access, access.coordinates});
  }
  if (stores.size() == 1 && stores[0]->coordinates.size() > 1) find_crossed_axes(analysis, *stores[0], operands);
}

}  // namespace

void find_tile_mistakes(Analysis& analysis) {
  const auto is_all_in_view = [&](const Node& tile) {
    return analysis.program.is_understood() && analysis.program.is_only_subscripted(tile);
  };
  for (const Access& access : analysis.accesses) {
    if (access.flat_row != 0 && !access.writes && is_all_in_view(*access.variable)) find_mixed_rows(analysis, access);
  }
  for (const Access& access : analysis.accesses) {
    for (std::size_t axis = 0; access.is_declared() && axis < access.coordinates.size(); ++axis)
      find_overrun(analysis, access, axis);
  }
  for (const Node* tile : analysis.program.all(Kind::declarator)) {
    const std::vector<Fill> fills = is_shared(*tile) ? fills_of(analysis, *tile) : std::vector<Fill>();
    if (fills.size() == 1 && is_all_in_view(*tile)) find_idle_tile(analysis, fills[0]);
    if (fills.size() > 1) find_misplaced_fill(analysis, fills);
  }
  for (const Node* function : analysis.program.all(Kind::function)) find_crossed_axes(analysis, *function);
  for (const Access& access : analysis.accesses) {
    for (std::size_t axis = 0;
         access.is_in_tile() && !access.writes && is_all_in_view(*access.variable) && axis < access.coordinates.size();
         ++axis)
      find_short_loop(analysis, access, axis);
  }
}

}  // namespace gridmark::causes
