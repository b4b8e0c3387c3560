#include "judge/causes/conditions.h"

#include <algorithm>

namespace gridmark::causes {
namespace {

constexpr std::size_t kMostComparisons = 200;

class ConditionList {
 public:
  explicit ConditionList(const Evaluator& values) : values_(values) {}

  /// Adds the comparisons in a test that has come out as `outcome`.
  void add(const Node& test, bool outcome, const Node* alternative = nullptr) {
    if (++visited_ > kMostComparisons) return;
    const Node& node = values_.resolved(test);
    if (node.is(Kind::prefix, {"!"})) return add(node[0], !outcome, alternative);
    if (node.is(Kind::binary, {"&&", "||"})) {
      if ((node.word == "&&") != outcome && alternative == nullptr) alternative = &node;
      add(node[0], outcome, alternative);
      return add(node[1], outcome, alternative);
    }
    if (!node.is(Kind::binary, {"<", "<=", ">", ">=", "==", "!="})) return;
    const Polynomial excess = values_.value(node[0]) - values_.value(node[1]);
    if (node.word == "==" || node.word == "!=") return add_equality(node, excess, outcome, alternative);
    const bool is_strict = (node.word.size() == 1) == outcome, is_greater = (node.word[0] == '>') == outcome;
    all.push_back({excess * (is_greater ? 1 : -1) - (is_strict ? 1 : 0), &node, alternative});
  }

  std::vector<Condition> all;

 private:
  /// An index that must differ from the first or the last one is taken to lie on the inner side of it.
  void add_equality(const Node& node, const Polynomial& excess, bool outcome, const Node* alternative) {
    if ((node.word == "==") == outcome) {
      all.push_back({excess, &node, alternative});
      all.push_back({excess * -1, &node, alternative});
    } else if (values_.value(node[1]) == 0) {
      all.push_back({excess - 1, &node, alternative});
    } else if (values_.value(node[1]).has(Symbol::Kind::argument)) {
      all.push_back({excess * -1 - 1, &node, alternative});
    }
  }

  const Evaluator& values_;
  std::size_t visited_ = 0;
};

void add_conditions_around(const Evaluator& values, const Node& place, ConditionList& list) {
  for (const Node* inner = &place; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    const std::size_t child = inner - outer.children.data();
    if ((outer.kind == Kind::if_statement || outer.kind == Kind::conditional) && child > 0)
      list.add(outer[0], child == 1);
    if (outer.is(Kind::binary, {"&&", "||"}) && child == 1) list.add(outer[0], outer.word == "&&");
    if (outer.is(Kind::loop, {"for", "while"}) && child == 3) {
      list.add(outer[1], true);
      const std::optional<CountedLoop> counted =
          outer[0].kind == Kind::declaration ? counted_loop(values, outer[0][0]) : std::nullopt;
      if (counted) list.all.push_back({Polynomial(values.variable(outer[0][0])) - counted->first, &outer[0][0]});
    }
    for (std::size_t before = 0; outer.kind == Kind::block && before < child; ++before) {
      if (early_exit(outer[before]) != nullptr) list.add(outer[before][0], false);
    }
  }
}

std::optional<std::int64_t> tightest(const std::vector<Bound>& bounds, std::optional<std::int64_t> limit,
                                     bool is_upper) {
  for (const Bound& bound : bounds) {
    const std::optional<std::int64_t> own = bound.limit.constant();
    if (own && bound.condition->alternative == nullptr && (!limit || (*own < *limit) == is_upper)) limit = own;
  }
  return limit;
}

/// For a quotient or a remainder of something that is never negative, and a constant.
Interval range_of_division(const Evaluator& values, const Node& node, const Node& place) {
  const std::int64_t divisor = node.is(Kind::binary, {"/", "%"}) ? values.value(node[1]).constant().value_or(0) : 0;
  if (divisor <= 0 || values.value(node[0]).has(Symbol::Kind::opaque)) return {};
  const Interval dividend = range_at(values, values.value(node[0]), place);
  if (!dividend.low || *dividend.low < 0) return {};
  if (node.word == "%") return {0, std::min(dividend.high.value_or(divisor), divisor - 1)};
  return {*dividend.low / divisor, dividend.high ? std::optional(*dividend.high / divisor) : std::nullopt};
}

}  // namespace

const Node* early_exit(const Node& branch) {
  if (!branch.is(Kind::if_statement, {"if"}) || !branch[2].is_absent()) return nullptr;
  const Node& last =
      branch[1].kind == Kind::block && !branch[1].children.empty() ? branch[1].children.back() : branch[1];
  return last.kind == Kind::jump ? &last : nullptr;
}

std::vector<Condition> conditions_at(const Evaluator& values, const Node& place) {
  ConditionList list(values);
  add_conditions_around(values, place, list);
  if (const Node* function = place.enclosing(Kind::function); function != nullptr && !is_kernel(*function)) {
    const Nodes& calls = values.program.calls_of(*function);
    if (calls.size() == 1) add_conditions_around(values, *calls[0], list);
  }
  return std::move(list.all);
}

std::vector<Bound> upper_bounds(const std::vector<Condition>& conditions, const Polynomial& value) {
  std::vector<Bound> bounds;
  for (const Condition& condition : conditions) {
    const Polynomial limit = value + condition.margin;
    if (value.varying() != 0 && limit.varying() == 0) bounds.push_back({limit, &condition});
  }
  return bounds;
}

std::vector<Bound> lower_bounds(const std::vector<Condition>& conditions, const Polynomial& value) {
  std::vector<Bound> bounds = upper_bounds(conditions, value * -1);
  for (Bound& bound : bounds) bound.limit = bound.limit * -1;
  return bounds;
}

std::optional<CountedLoop> counted_loop(const Evaluator& values, const Node& counter) {
  if (counter.kind != Kind::declarator) return std::nullopt;
  const Node& loop = *counter.parent->parent;
  const Nodes& changes = values.program.changes_of(counter);
  if (loop.kind != Kind::loop || counter[1].is_absent() || changes.size() != 1 || !loop[2].holds(*changes[0]))
    return std::nullopt;
  const Node& step = *changes[0];
  if (step.word != "++" && step.word != "+=") return std::nullopt;
  return CountedLoop{&loop, &counter, values.value(counter[1]), step.word == "++" ? 1 : values.value(step[1])};
}

Polynomial at_fixed_threads(const Evaluator& values, Polynomial value, const Node& place) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Symbol thread = built_in(Symbol::Kind::thread_index, axis);
    const Interval range = value.has(thread) ? range_at(values, Polynomial(thread), place) : Interval();
    if (range.low && range.low == range.high) value = value.substituted(thread, *range.low);
  }
  return value;
}

Interval range_at(const Evaluator& values, const Polynomial& value, const Node& place) {
  const std::vector<Condition> conditions = conditions_at(values, place);
  Interval sum{value.offset(), value.offset()};
  const auto add = [](std::optional<std::int64_t>& total, std::optional<std::int64_t> end, std::int64_t times) {
    total = total && end && std::abs(*end) < INT32_MAX ? std::optional(*total + *end * times) : std::nullopt;
  };
  for (const auto& [product, coefficient] : value.terms()) {
    if (product.empty()) continue;
    if (product.size() > 1) return {};
    Interval own;
    if (product[0].is_position()) own.low = 0;
    if (product[0].kind == Symbol::Kind::thread_index)
      own.high = (values.block_size(place, product[0].index) - 1).constant();
    if (product[0].kind == Symbol::Kind::opaque) own = range_of_division(values, values.node_of(product[0]), place);
    own.low = tightest(lower_bounds(conditions, Polynomial(product[0])), own.low, false);
    own.high = tightest(upper_bounds(conditions, Polynomial(product[0])), own.high, true);
    const std::optional<CountedLoop> loop =
        product[0].kind == Symbol::Kind::variable ? counted_loop(values, values.node_of(product[0])) : std::nullopt;
    if (loop && own.high && loop->first.constant() && loop->step.constant().value_or(0) > 1)
      *own.high -= (*own.high - loop->first.offset()) % loop->step.offset();
    if (loop && !own.low)
      own.low = loop->first.has(Symbol::Kind::thread_index) ? std::optional(loop->first.offset()) : std::nullopt;
    add(sum.low, coefficient > 0 ? own.low : own.high, coefficient);
    add(sum.high, coefficient > 0 ? own.high : own.low, coefficient);
  }
  return {tightest(lower_bounds(conditions, value), sum.low, false),
          tightest(upper_bounds(conditions, value), sum.high, true)};
}

}  // namespace gridmark::causes
