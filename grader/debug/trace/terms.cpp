#include "debug/trace/terms.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "debug/trace/oracle_probe.h"

namespace gridmark {
namespace {

/// In the unit of OracleProbe::work. It takes a few seconds.
constexpr double kMostProbingWork = 2e8;
constexpr double kMostExhaustiveWork = 3e7;
constexpr double kFewestProbes = 400;
/// The oracle computes in doubles, so differences below this share of its values are rounding.
constexpr Number kOracleNoise = 1e-11;

class TermSearch {
 public:
  TermSearch(const Problem& problem, const OracleProbe& probe, ArrayElement result)
      : problem_(problem), probe_(probe), result_type_(problem.arguments[result.argument].type), reads_(probe.reads()) {
    terms_.value = probe.value({});
  }

  Terms run() && {
    for (std::size_t argument = 0; argument < problem_.arguments.size(); ++argument) {
      if (!problem_.arguments[argument].is_filled()) continue;
      if (probe_.can_change(argument)) {
        search(argument, 0, problem_.elements(argument));
      } else if (reads_) {
        for (const std::uint64_t index : (*reads_)[argument]) terms_.read.push_back(input_at({argument, index}));
      } else {
        terms_.unexamined.push_back(argument);
      }
    }
    if (terms_.is_complete) choose_sum();
    for (const Found& found : found_) {
      if (!found.is_used) terms_.others.push_back(found.term.input);
    }
    return std::move(terms_);
  }

 private:
  struct Found {
    Term term;
    Number effect;  ///< of its first variant
    bool is_used = false;
  };

  InputValue input_at(ArrayElement element) const { return {element, probe_.starting(element)}; }
  Number step_of(ArrayElement element, int variant) const {
    return probe_.changed(element, variant) - probe_.starting(element);
  }
  static InputChange change_of(ArrayElement element) { return {element.argument, element.index, element.index + 1, 0}; }

  /// For an integer result, the number nearest to zero that equals this one when it wraps around.
  Number wrapped(Number number) const {
    return is_integer(result_type_)
               ? std::remainder(number, std::ldexp(Number(1), static_cast<int>(8 * bytes_of(result_type_))))
               : number;
  }
  Number effect_of(const std::vector<InputChange>& changes) {
    work_ += probe_.work();
    return wrapped(probe_.value(changes) - terms_.value);
  }
  /// `scale` is the size of the numbers that the difference was taken from.
  bool is_noise(Number difference, Number scale) const {
    return std::fabs(wrapped(difference)) <=
           (is_integer(result_type_) ? 0.25 : kOracleNoise * (scale + std::fabs(terms_.value)));
  }

  void search(std::size_t argument, std::uint64_t first, std::uint64_t end) {
    if (reads_) {
      const std::set<std::uint64_t>& read = (*reads_)[argument];
      const auto from = read.lower_bound(first), to = read.lower_bound(end);
      if (from == to) return;
      std::tie(first, end) = std::pair(*from, *std::prev(to) + 1);
    }
    if (work_ > kMostProbingWork) terms_.is_complete = false;
    if (!terms_.is_complete) return;
    if (end - first == 1) return weigh({argument, first});
    // The changes of a range can cancel, as in a count, so a range is passed over only where halving it all is too
    // slow.
    const bool is_costly = static_cast<double>(problem_.elements(argument)) * probe_.work() > kMostExhaustiveWork;
    if (is_costly && effect_of({{argument, first, end, 0}}) == 0 && effect_of({{argument, first, end, 1}}) == 0) {
      terms_.has_skipped_ranges = true;
      return;
    }
    search(argument, first, first + (end - first) / 2);
    search(argument, first + (end - first) / 2, end);
  }

  /// An element counts if both of its changes matter. One alone could bring it into a histogram's bin, for example.
  void weigh(ArrayElement element) {
    const Number effect = effect_of({change_of(element)});
    if (effect == 0 || effect_of({{element.argument, element.index, element.index + 1, 1}}) == 0) return;
    found_.push_back({{input_at(element), effect / step_of(element, 0)}, effect});
  }

  /// Whether the weights predict what changing all of these arrays at once does.
  bool is_linear_in(const std::vector<std::size_t>& arguments) {
    for (const int variant : {0, 1}) {
      std::vector<InputChange> changes(arguments.size());
      std::ranges::transform(arguments, changes.begin(), [&](std::size_t argument) {
        return InputChange{argument, 0, problem_.elements(argument), variant};
      });
      Number predicted = 0, scale = 0;
      for (const Found& found : found_) {
        if (std::ranges::count(arguments, found.term.input.element.argument) == 0) continue;
        predicted += found.term.weight * step_of(found.term.input.element, variant);
        scale += std::fabs(found.term.weight * found.term.input.value);
      }
      if (!is_noise(effect_of(changes) - predicted, scale)) return false;
    }
    return true;
  }

  /// The input that has this term's weight as its value, and that multiplies it.
  std::optional<InputValue> factor_of(const Found& found, const std::vector<std::size_t>& linear) {
    const ArrayElement element = found.term.input.element;
    for (Found& other : found_) {
      const auto [candidate, value] = other.term.input;
      if (std::ranges::count(linear, candidate.argument) > 0 || work_ > 2 * kMostProbingWork) continue;
      if (std::fabs(value - found.term.weight) > 1e-7 * std::fabs(value)) continue;
      const Number product = step_of(element, 0) * step_of(candidate, 0);
      const Number joint = effect_of({change_of(element), change_of(candidate)}) - found.effect - other.effect;
      if (std::fabs(wrapped(joint - product)) > 1e-3 * std::fabs(product)) continue;
      other.is_used = true;
      return other.term.input;
    }
    return std::nullopt;
  }

  /// Takes each array into the sum if the value is linear in it together with those taken before.
  void choose_sum() {
    std::vector<std::size_t> linear;
    for (std::size_t argument = 0; argument < problem_.arguments.size(); ++argument) {
      if (std::ranges::none_of(found_,
                               [&](const Found& found) { return found.term.input.element.argument == argument; }))
        continue;
      linear.push_back(argument);
      if (!is_linear_in(linear)) linear.pop_back();
    }
    Number total = 0, scale = 0;
    for (Found& found : found_) {
      if (std::ranges::count(linear, found.term.input.element.argument) == 0) continue;
      found.is_used = true;
      Term& term = terms_.sum.emplace_back(found.term);
      term.factor = factor_of(found, linear);
      if (term.factor) term.weight = term.factor->value;
      total += term.weight * term.input.value;
      scale += std::fabs(term.weight * term.input.value) + std::fabs(terms_.value);
    }
    if (terms_.sum.empty()) return;
    const Number rest = terms_.value - total;
    terms_.rest = is_noise(rest, scale) ? 0 : wrapped(rest);
    terms_.wraps = std::fabs(rest - wrapped(rest)) >= 1;
  }

  const Problem& problem_;
  const OracleProbe& probe_;
  ElementType result_type_;
  std::optional<std::vector<std::set<std::uint64_t>>> reads_;
  double work_ = 0;
  std::vector<Found> found_;
  Terms terms_;
};

}  // namespace

std::optional<Terms> find_terms(const Problem& problem, const Inputs& inputs, ArrayElement result) {
  const OracleProbe probe(problem, inputs, result);
  if (probe.work() * kFewestProbes > kMostProbingWork || !std::isfinite(probe.value({}))) return std::nullopt;
  return TermSearch(problem, probe, result).run();
}

}  // namespace gridmark
