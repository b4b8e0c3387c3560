// Conditions that let an index go too far in one of the lab's arrays, or not far enough.
#include <fmt/format.h>

#include <algorithm>

#include "judge/causes/conditions.h"
#include "judge/causes/rules.h"

namespace gridmark::causes {
namespace {

/// What the conditions around an access say about its coordinate along one axis.
class GuardedAxis {
 public:
  GuardedAxis(const Evaluator& values, const Access& access, std::size_t axis)
      : access(access),
        coordinate(access.coordinates[axis]),
        extent(access.shape[axis]),
        noun(access.noun(axis)),
        conditions(conditions_at(values, *access.node)),
        values_(values) {
    for (const Bound& bound : upper_bounds(conditions, coordinate)) {
      const std::optional<std::int64_t> past = (bound.limit - extent + 1).constant();
      const Condition& condition = *bound.condition;
      if (condition.alternative != nullptr) {
        if (past && *past <= 0) evaded = &condition;
      } else if (past && (upper == nullptr || *past < excess)) {
        upper = &condition;
        excess = *past;
      } else if (!past && bound.limit.has(Symbol::Kind::argument) && bound.limit.terms().rbegin()->second > 0) {
        foreign = &condition;
      }
    }
    lowest = range_at(values, coordinate, *access.node).low;
    for (const Bound& bound : lower_bounds(conditions, coordinate)) {
      if (bound.condition->alternative == nullptr && bound.limit.constant() == lowest) lower = bound.condition;
      if (bound.condition->alternative != nullptr && lowest.value_or(0) < 0) evaded = bound.condition;
    }
  }
  GuardedAxis(const GuardedAxis&) = delete;
  GuardedAxis& operator=(const GuardedAxis&) = delete;

  std::string index() const { return values_.spelling(coordinate, *access.node); }
  std::string spelled(const Polynomial& value) const { return "`" + value.text() + "`"; }

  const Access& access;
  const Polynomial &coordinate, &extent;
  const char* noun;
  const std::vector<Condition> conditions;
  const Condition* upper = nullptr;    ///< the tightest that compares it with its extent
  std::int64_t excess = 0;             ///< how far past the last element that lets it go
  const Condition* foreign = nullptr;  ///< one that compares it with another extent
  const Condition* evaded = nullptr;   ///< one that would do, but need not hold
  std::optional<std::int64_t> lowest;
  const Condition* lower = nullptr;  ///< the one that sets `lowest`

 private:
  const Evaluator& values_;
};

std::string placed(const Condition& condition) {
  return fmt::format("{} on line {}", quoted(*condition.comparison), condition.comparison->line);
}

template <class Visit>
void for_each_axis(const Analysis& analysis, const Visit& visit) {
  for (const Access& access : analysis.accesses) {
    for (std::size_t axis = 0; !access.is_declared() && axis < access.coordinates.size(); ++axis)
      visit(GuardedAxis(analysis.values, access, axis));
  }
}

void find_foreign_extent(Analysis& analysis, const GuardedAxis& axis) {
  if (axis.upper != nullptr || axis.foreign == nullptr || axis.evaded != nullptr) return;
  const Node& node = *axis.access.node;
  analysis
      .blame_indexes(*axis.foreign->comparison,
                     fmt::format("in {} on line {}, {} picks one of the {} {}s, but {} compares it with another extent",
                                 quoted(node), node.line, axis.index(), axis.spelled(axis.extent), axis.noun,
                                 placed(*axis.foreign)),
                     "the index and its guard disagree: one of them has a row for a column, or the wrong extent")
      .other_line = node.line;
}

void find_loose_guard(Analysis& analysis, const GuardedAxis& axis) {
  const Access& access = axis.access;
  if (axis.upper != nullptr && axis.excess > 0) {
    analysis.blame_access(access, *axis.upper->comparison,
                          fmt::format("{} lets {} be {}, but the last {} of `{}` is {}", placed(*axis.upper),
                                      axis.index(), axis.spelled(axis.extent - 1 + axis.excess), axis.noun,
                                      access.name(), axis.spelled(axis.extent - 1)),
                          axis.excess <= axis.coordinate.offset()
                              ? "the guard must hold for the very index that is used, even if its value goes unused: "
                                "the last element has no neighbour after it"
                              : "indexes start at 0, so the last one is one less than the extent");
  } else if (axis.evaded != nullptr && (axis.upper == nullptr || axis.lowest.value_or(0) < 0)) {
    const Node& joined = *axis.evaded->alternative;
    analysis.blame_access(
        access, joined,
        fmt::format("{} on line {} joins its tests with {}, so a thread that is outside along only one axis reaches {}",
                    quoted(joined), joined.line, joined.word, quoted(*access.node)),
        "a thread is inside if all its indexes are, which takes &&, and outside if any one is, which takes ||");
  } else if (axis.lower != nullptr && axis.lowest.value_or(0) < 0) {
    analysis.blame_access(access, *axis.lower->comparison,
                          fmt::format("{} lets {} be {}, which is before the first {} of `{}`", placed(*axis.lower),
                                      axis.index(), *axis.lowest, axis.noun, access.name()),
                          "work out the index for the first thread of the first block");
  }
}

/// Whether no access like `first` reaches the end of its axis, or with `at_start` its start.
void find_short_reach(Analysis& analysis, const Access& first, std::size_t axis, bool at_start) {
  // A stencil's stores leave out the border.
  const std::int64_t margin = first.writes && analysis.is_stencil() ? 1 : 0;
  const Node* guard = nullptr;
  std::int64_t nearest = INT32_MAX;
  for (const Access& other : analysis.accesses) {
    if (other.origin.arrays != first.origin.arrays || (first.writes ? !other.writes : !other.reads)) continue;
    if (other.coordinates.empty() || &other < &first) return;
    const GuardedAxis own(analysis.values, other, axis);
    const Condition* condition = at_start ? own.lower : own.upper;
    const std::int64_t missed = at_start ? own.lowest.value_or(0) : -own.excess;
    if (missed <= margin) return;
    if (missed < nearest && condition != nullptr) guard = condition->comparison;
    nearest = std::min(nearest, missed);
  }
  if (guard == nullptr) return;
  Suspect& suspect = analysis.blame_values(
      *guard,
      fmt::format("with {} on line {}, no thread {} the {} {} of `{}`{}", quoted(*guard), guard->line,
                  first.writes ? "writes" : "reads", at_start ? "first" : "last", first.noun(axis), first.name(),
                  margin > 0 ? "'s interior" : ""),
      analysis.is_stencil() && !first.writes
          ? "the border is not updated, but it is read as a neighbour"
          : "indexes run from 0 to one less than the extent, so `i < n` already stops at the last one");
  suspect.kinds.push_back(FindingKind::uninitialized_read);
}

/// The halo beyond a block's far side must reach the array's last element, which is the neighbour of the one before it.
void find_short_halo(Analysis& analysis, const GuardedAxis& axis) {
  const Node& outer = *axis.access.node->statement();
  const Access* slot = outer.kind == Kind::expression_statement && outer[0].kind == Kind::assignment
                           ? analysis.access_at(outer[0][0])
                           : nullptr;
  if (slot == nullptr || !slot->is_in_tile() || axis.upper == nullptr || axis.excess >= 0 ||
      axis.coordinate.offset() <= 0 ||
      at_fixed_threads(analysis.values, axis.coordinate, *slot->node) == axis.coordinate)
    return;
  analysis
      .blame_values(
          *axis.upper->comparison,
          fmt::format("with {}, {} never takes the last {} of `{}` into the halo", placed(*axis.upper),
                      quoted(*axis.access.node), axis.noun, axis.access.name()),
          "the border is not updated, but it is read as a neighbour: the guard on a halo load must let it through")
      .kinds.push_back(FindingKind::uninitialized_read);
}

/// A loop that counts up to and including its bound, with its counter as an index.
void find_inclusive_loop(Analysis& analysis, const Access& access) {
  for (const Node* loop = access.node->enclosing(Kind::loop); loop != nullptr; loop = loop->enclosing(Kind::loop)) {
    const Node &test = (*loop)[1],
               *counter = test.is(Kind::binary, {"<="}) ? analysis.program.root_variable(test[0]) : nullptr;
    const std::optional<CountedLoop> counted =
        counter != nullptr ? counted_loop(analysis.values, *counter) : std::nullopt;
    if (!counted || (*counter)[1].is(Kind::prefix, {"-"}) || analysis.values.value(test[1]).offset() < 0 ||
        !analysis.values.value(*access.indexes.back()).has(analysis.values.variable(*counter)))
      continue;
    analysis.blame_access(access, test,
                          fmt::format("{} on line {} also takes `{}` equal to {}, and {} is indexed by it",
                                      quoted(test), test.line, counter->word, quoted(test[1]), quoted(*access.node)),
                          "a range that ends before its bound takes <, and not <=");
  }
}

/// A loop that starts at `-r` is meant to end at `r`.
void find_lopsided_loop(Analysis& analysis, const Node& loop) {
  const std::optional<CountedLoop> counted =
      loop[0].kind == Kind::declaration ? counted_loop(analysis.values, loop[0][0]) : std::nullopt;
  if (!counted || counted->step != 1 || !loop[0][0][1].is(Kind::prefix, {"-"}) || loop[1].word != "<" ||
      analysis.values.value(loop[1][1]) + counted->first != 0)
    return;
  analysis
      .blame_values(
          loop[1],
          fmt::format(
              "the loop on line {} starts at {} but stops before {}, so it takes one neighbour fewer on that side",
              loop.line, quoted(loop[0][0][1]), quoted(loop[1][1])),
          "a range that includes both of its ends takes <=")
      .kinds.push_back(FindingKind::uninitialized_read);
}

void find_changed_border(Analysis& analysis, const GuardedAxis& axis) {
  const Node* stored = axis.access.stored();
  if (!analysis.is_stencil() || stored == nullptr || analysis.values.resolved(*stored).kind != Kind::binary) return;
  const bool at_end = axis.upper != nullptr && axis.excess >= 0;
  if (!at_end && axis.lowest.value_or(1) > 0) return;
  const Condition* guard = at_end ? axis.upper : axis.lower != nullptr ? axis.lower : axis.upper;
  Suspect& suspect = analysis.blame_values(
      guard != nullptr ? *guard->comparison : *axis.access.node,
      fmt::format("the conditions before line {} let {} be {}, so the {} {} is updated too", axis.access.node->line,
                  axis.index(), at_end ? axis.spelled(axis.extent - 1) : "0", at_end ? "last" : "first", axis.noun),
      "the border keeps its values: update only the points that have all their neighbours");
  suspect.symptoms = {Symptom::border_changed, Symptom::follows};
}

void find_missing_guard(Analysis& analysis, const GuardedAxis& axis) {
  const Access& access = axis.access;
  const bool is_computed = axis.coordinate.varying() != 0 && !axis.coordinate.has_any([&](const Symbol& symbol) {
    return symbol.kind == Symbol::Kind::opaque &&
           !is_one_of(analysis.values.node_of(symbol).kind, {Kind::binary, Kind::name});
  });
  const bool subtracts = std::ranges::any_of(axis.coordinate.terms(), [](const auto& term) { return term.second < 0; });
  if (!is_computed) return;
  const auto bounds_it = [&](const Condition& condition) {
    return std::ranges::any_of(axis.coordinate.terms(), [&](const auto& term) {
      return term.first.size() == 1 && term.first[0].kind == Symbol::Kind::variable &&
             condition.margin.coefficient(term.first) < 0 && !axis.coordinate.has_any(&Symbol::is_position);
    });
  };
  // An index that is known to go below 0 is the surer explanation.
  if (axis.upper == nullptr && axis.lowest.value_or(0) >= 0 && std::ranges::none_of(axis.conditions, bounds_it)) {
    const auto other = std::ranges::find_if(axis.conditions, [&](const Condition& condition) {
      return (condition.margin - condition.margin.varying() - axis.extent).constant() &&
             condition.margin.varying() != 0 && std::ranges::none_of(access.coordinates, [&](const Polynomial& own) {
               return (own + condition.margin).varying() == 0;
             });
    });
    const std::string start = fmt::format("no condition before {} on line {} compares {} with {}", quoted(*access.node),
                                          access.node->line, axis.index(), axis.spelled(axis.extent));
    if (other == axis.conditions.end()) {
      analysis.blame_access(access, *access.node, start,
                            "the last blocks reach past the array, so each index needs its own guard");
    } else {
      analysis.blame_access(access, *other->comparison,
                            fmt::format("{}: {} tests another value", start, placed(*other)),
                            "the index and its guard disagree: they must be made of the same variables");
    }
  } else if (!axis.lowest && subtracts && axis.upper != nullptr &&
             lower_bounds(axis.conditions, axis.coordinate).empty()) {
    analysis.blame_access(
        access, *axis.upper->comparison,
        fmt::format("{} guards {} on line {} from above, but no condition keeps {} from going below 0",
                    placed(*axis.upper), quoted(*access.node), access.node->line, axis.index()),
        "an index with something subtracted needs a guard at both ends");
  } else if (axis.lowest.value_or(0) < 0) {
    analysis.blame_access(
        access, *access.node,
        fmt::format("in {} on line {}, {} can be {}, and no condition keeps it from that", quoted(*access.node),
                    access.node->line, axis.index(), *axis.lowest),
        fmt::format("the first {} has no neighbour before it: guard the access, even if its value goes unused",
                    axis.noun));
  }
}

}  // namespace

void find_guard_mistakes(Analysis& analysis) {
  for (const Node* loop : analysis.program.all(Kind::loop)) find_lopsided_loop(analysis, *loop);
  for_each_axis(analysis, [&](const GuardedAxis& axis) { find_foreign_extent(analysis, axis); });
  for_each_axis(analysis, [&](const GuardedAxis& axis) { find_loose_guard(analysis, axis); });
  const bool has_copies = std::ranges::any_of(analysis.program.all(Kind::call),
                                              [](const Node* call) { return call->word.starts_with("tex"); });
  for (const Access& access : analysis.accesses) {
    if (!analysis.program.is_understood() || access.origin.arrays.empty() || access.coordinates.empty() ||
        (has_copies && !access.writes))
      continue;
    // The border of an array that is only updated in place need not be read at all.
    const Node& outer = *access.node->statement();
    const bool fills_tile = outer.any([&](const Node& node) {
      const Access* slot = analysis.access_at(node);
      return slot != nullptr && slot->writes && slot->is_in_tile();
    });
    if (!access.writes && access.origin.arrays[0]->role != Role::input && !fills_tile) continue;
    for (std::size_t axis = 0; axis < access.shape.size(); ++axis) {
      for (const bool at_start : {false, true}) find_short_reach(analysis, access, axis, at_start);
    }
  }
  for_each_axis(analysis, [&](const GuardedAxis& axis) { find_short_halo(analysis, axis); });
  for_each_axis(analysis, [&](const GuardedAxis& axis) { find_changed_border(analysis, axis); });
}

void find_missing_guards(Analysis& analysis) {
  for_each_axis(analysis, [&](const GuardedAxis& axis) { find_missing_guard(analysis, axis); });
  for (const Access& access : analysis.accesses) find_inclusive_loop(analysis, access);
}

}  // namespace gridmark::causes
