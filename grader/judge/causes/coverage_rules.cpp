// Slots of a tile, and parts of a buffer, that are read but never filled.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

/// The highest value that an index can take, in terms of the lab's arguments.
std::optional<Polynomial> highest_of(const Evaluator& values, const Polynomial& index, const Node& place) {
  if (const std::optional<std::int64_t> high = range_at(values, index, place).high) return *high;
  const std::vector<Condition> conditions = conditions_at(values, place);
  const Polynomial varying = index.varying();
  Polynomial highest = index - varying;
  for (const auto& [product, coefficient] : varying.terms()) {
    if (product.size() != 1 || coefficient < 0) return std::nullopt;
    const Polynomial own(product[0]);
    const std::optional<std::int64_t> fixed = range_at(values, own, place).high;
    const std::vector<Bound> bounds = upper_bounds(conditions, own);
    if (!fixed && bounds.size() != 1) return std::nullopt;
    highest = highest + (fixed ? *fixed : bounds[0].limit) * coefficient;
  }
  return highest;
}

/// Whether it is above zero for arguments of at least 1.
bool is_positive(const Polynomial& value) {
  std::int64_t least = 0;
  for (const auto& [product, coefficient] : value.terms()) {
    if (!product.empty() && coefficient < 0) return false;
    least += coefficient;
  }
  return least > 0;
}

void find_unfilled_end(Analysis& analysis, const Access& read, std::size_t axis, bool at_start) {
  const auto reach = [&](const Access& access) -> std::optional<Polynomial> {
    if (access.coordinates.empty()) return std::nullopt;
    if (!at_start) return highest_of(analysis.values, access.coordinates[axis], *access.node);
    const std::optional<std::int64_t> low = range_at(analysis.values, access.coordinates[axis], *access.node).low;
    return low ? std::optional<Polynomial>(-*low) : std::nullopt;
  };
  const std::optional<Polynomial> wanted = reach(read);
  std::optional<Polynomial> furthest;
  const Access* fill = nullptr;
  for (const Access& other : analysis.accesses) {
    if (other.variable != read.variable || other.reads) continue;
    const std::optional<Polynomial> own = reach(other);
    if (!wanted || !own || !is_positive(*wanted - *own)) return;
    if (furthest && !is_positive(*own - *furthest)) continue;
    furthest = own;
    fill = &other;
  }
  if (fill == nullptr || !wanted || !furthest) return;
  const Node* loop = fill->node->enclosing(Kind::loop);
  const bool is_looped = fill->coordinates[axis].has(Symbol::Kind::variable) && loop != nullptr;
  const int sign = at_start ? -1 : 1;
  Suspect& suspect = analysis.blame_values(
      is_looped ? *loop : *fill->node,
      fmt::format("{} on line {} reads {} to {} `{}` of the tile, but no store fills it {} `{}`", quoted(*read.node),
                  read.node->line, at_start ? "down" : "up", read.noun(axis), (*wanted * sign).text(),
                  at_start ? "below" : "beyond", (*furthest * sign).text()),
      "either the stores must reach further, with a halo on both sides, or the read goes too far");
  suspect.kinds = {FindingKind::uninitialized_read};
  suspect.access_lines = lines_of(*read.node);
}

/// A halo's store that lands on the slot which the same thread has filled with its own element.
void find_shared_slot(Analysis& analysis, const Access& own, const Access& halo) {
  if (own.coordinates.empty() || own.coordinates.size() != halo.coordinates.size() ||
      own.coordinates == halo.coordinates)
    return;
  for (std::size_t axis = 0; axis < own.coordinates.size(); ++axis) {
    if (at_fixed_threads(analysis.values, own.coordinates[axis] - halo.coordinates[axis], *halo.node) != 0 ||
        at_fixed_threads(analysis.values, own.coordinates[axis], *own.node).varying() == 0)
      return;
  }
  if (own.node->enclosing(Kind::block) != halo.node->statement()->parent->enclosing(Kind::block) &&
      own.node->enclosing(Kind::block) != halo.node->enclosing(Kind::block))
    return;
  const Node* value = own.stored();
  if (value == nullptr || value->kind == Kind::number) return;
  Suspect& suspect = analysis.blame_values(
      *own.node,
      fmt::format("{} on line {} and {} on line {} are the same slot, for the thread that stores both",
                  quoted(*own.node), own.node->line, quoted(*halo.node), halo.node->line),
      "a halo needs slots of its own: every thread's own slot is moved on by the halo's width, and the halo lies "
      "outside those");
  suspect.other_line = halo.node->line;
  suspect.kinds.push_back(FindingKind::uninitialized_read);
}

void find_bare_border(Analysis& analysis) {
  const Program& program = analysis.program;
  const Nodes& launches = program.all(Kind::launch);
  if (!analysis.is_stencil() || !analysis.values.function->steps || launches.empty()) return;
  const auto fills_first = [&](const Node* call) {
    return call->word.starts_with("cudaMem") && call->precedes(*launches.back());
  };
  if (std::ranges::any_of(program.all(Kind::call), fills_first)) return;
  const Access* second = nullptr;
  for (const Access& store : analysis.accesses) {
    const auto is_scratch = [](const Argument* array) { return array->role == Role::scratch; };
    if (!store.writes || (store.origin.allocations.empty() && std::ranges::none_of(store.origin.arrays, is_scratch)))
      continue;
    const auto leaves_first = [&](const Polynomial& coordinate) {
      return range_at(analysis.values, coordinate, *store.node).low.value_or(0) > 0;
    };
    if (std::ranges::none_of(store.coordinates, leaves_first)) return;
    second = &store;
  }
  if (second == nullptr) return;
  analysis
      .blame_values(
          *second->node,
          fmt::format("line {} writes only the interior, and no copy gives the second buffer its border, which the "
                      "next step reads",
                      second->node->line),
          "give every buffer that you swap in the same border, by a copy before the first step or in the kernel")
      .kinds.push_back(FindingKind::uninitialized_read);
}

}  // namespace

void find_unfilled_parts(Analysis& analysis) {
  if (!analysis.program.is_understood()) return;
  for (const Access& access : analysis.accesses) {
    if (!access.is_in_tile() || !analysis.program.is_only_subscripted(*access.variable)) continue;
    for (const Access& other : analysis.accesses) {
      if (!access.reads && !other.reads && other.variable == access.variable) find_shared_slot(analysis, access, other);
    }
    for (std::size_t axis = 0; access.reads && axis < access.coordinates.size(); ++axis) {
      for (const bool at_start : {false, true}) find_unfilled_end(analysis, access, axis, at_start);
    }
  }
  find_bare_border(analysis);
}

}  // namespace gridmark::causes
