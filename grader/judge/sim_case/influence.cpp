#include "judge/sim_case/influence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace gridmark {
namespace {

constexpr std::size_t kMostInfluences = 4;
constexpr int kMostProbes = 100;
constexpr std::uint64_t kMostProbedInstructions = 20000000;
/// Two changes count as equal if they differ by less than this share of the larger, or of the element itself.
constexpr double kRelativeNoise = 1e-4, kNoiseOfValue = 2e-5, kNoiseOfDouble = 1e-11;

/// How much the wrong element changes for each unit that one input does.
struct Influence {
  std::string input;
  double actual = 0, expected = 0;
};

class InfluenceProbe {
 public:
  InfluenceProbe(SimProgram& program, const Case& c)
      : program_(program),
        c_(c),
        problem_(program.assignment().lab, program.assignment().oracle, c, c.sim_values),
        base_(problem_, case_seed(program.assignment().rubric.seed, c.name, 0)) {}

  std::string describe() {
    if (!find_wrong_element()) return {};
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      if (may_change(problem_.arguments[i])) search(i, 0, problem_.elements(i));
    }
    return found_.empty() ? "" : fmt::format("in case {}, {} {}", c_.name, name(result_, element_), list_text());
  }

 private:
  std::string name(std::size_t argument, std::uint64_t index) const {
    const Argument& array = problem_.arguments[argument];
    return element_name(array.name, extents_of(array, problem_.values), index);
  }

  /// Integers of another type than the result are indexes or keys, which have no weight.
  bool may_change(const Argument& array) const {
    const bool is_free =
        array.filling.origin == Filling::Origin::random && array.filling.distribution != Distribution::sorted;
    return array.is_filled() && is_free && (!is_integer(array.type) || array.type == problem_.arguments[result_].type);
  }

  /// The arrays afterwards. Empty if the function did not return.
  Arrays run(const Expectation& expectation) {
    Arrays results;
    SimRunOptions options{.instruction_limit = kMostProbedInstructions};
    options.on_return = [&](CaseRunner& /*runner*/, OracleArrays& arrays) {
      for (std::size_t i = 0; i < problem_.arguments.size(); ++i)
        results.push_back(problem_.arguments[i].is_result() ? arrays.contents(i) : Array());
    };
    ++probes_;
    instructions_ += program_.simulate(c_, problem_, expectation, options).instructions;
    return results;
  }

  bool find_wrong_element() {
    const Arrays actual = run(base_);
    for (result_ = 0; result_ < actual.size(); ++result_) {
      if (!problem_.arguments[result_].matching.is_elementwise()) continue;
      for (element_ = 0; element_ < actual[result_].size(); ++element_) {
        value_ = static_cast<double>(actual[result_][element_]);
        const double bound = problem_.bounds(result_, program_.assignment().rubric.tolerance, base_.magnitude).largest;
        if (std::fabs(value_ - base_.expected[result_][element_]) > bound) return std::isfinite(value_);
      }
    }
    return false;
  }

  /// The steps differ from one element to the next, so that the effects of a range do not cancel.
  static double step_of(ElementType type, std::uint64_t index) {
    const auto draw = static_cast<double>(1 + mix_bits(index + 1) % 64);
    return is_integer(type) ? draw : 0.5 + draw / 128;
  }

  /// Halves a range of an input until it has the single elements whose influence is wrong.
  void search(std::size_t argument, std::uint64_t first, std::uint64_t end) {
    if (found_.size() == kMostInfluences || probes_ >= kMostProbes || instructions_ >= kMostProbedInstructions) {
      is_complete_ = false;
      return;
    }
    Expectation changed = base_;
    std::vector<double> values = base_.starting[argument].doubles();
    const ElementType type = problem_.arguments[argument].type;
    const Filling& filling = problem_.arguments[argument].filling;
    const bool has_range = filling.distribution != Distribution::standard;
    const double low = has_range ? filling.range.low.at(problem_.values) : -HUGE_VAL;
    const double high = has_range ? filling.range.high.at(problem_.values) : HUGE_VAL;
    for (std::uint64_t i = first; i < end; ++i) {
      const double step = step_of(type, i);
      values[i] = std::clamp(values[i] + (values[i] + step > high ? -step : step), low, high);
    }
    changed.starting[argument] = Array::of(type, values);
    changed.expected = problem_.solve(changed.starting, changed.magnitude);
    const Arrays results = run(changed);
    if (results.empty()) return;
    const auto actual = static_cast<double>(results[result_][element_] - value_);
    const auto expected = static_cast<double>(changed.expected[result_][element_] - base_.expected[result_][element_]);
    const double noise = is_integer(type) ? 0
                                          : (type == ElementType::float64 ? kNoiseOfDouble : kNoiseOfValue) *
                                                std::max(1.0, std::fabs(value_));
    if (!(std::fabs(actual - expected) > noise + kRelativeNoise * std::max(std::fabs(actual), std::fabs(expected))))
      return;
    if (end - first > 1) {
      search(argument, first, (first + end) / 2);
      return search(argument, (first + end) / 2, end);
    }
    const auto step = static_cast<double>(changed.starting[argument][first] - base_.starting[argument][first]);
    const auto weight = [&](double change) { return std::fabs(change) <= noise ? 0 : change / step; };
    if (weight(actual) != 0 && weight(expected) != 0 && !is_linear(argument, first, step, expected)) {
      is_complete_ = false;
      return;
    }
    found_.push_back({name(argument, first), weight(actual), weight(expected)});
  }

  /// Whether half of a step changes the oracle's element by half as much. Only then does the input have a weight.
  bool is_linear(std::size_t argument, std::uint64_t index, double step, double change) const {
    Arrays inputs = base_.starting;
    std::vector<double> values = inputs[argument].doubles();
    values[index] += step / 2;
    inputs[argument] = Array::of(inputs[argument].type, values);
    const auto share = static_cast<double>(inputs[argument][index] - base_.starting[argument][index]) / step;
    const Number half =
        problem_.solve(std::move(inputs), base_.magnitude)[result_][element_] - base_.expected[result_][element_];
    return std::fabs(half - share * change) <= 0.01 * std::fabs(change);
  }

  /// Says so if a weight is off by just one of the function's own arguments, or by its sign.
  std::string factor_text(const Influence& influence) const {
    const double ratio = influence.actual / influence.expected;
    if (std::fabs(ratio + 1) < 1e-3) return ", so the sign is wrong";
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      const Argument& scalar = problem_.arguments[i];
      if (scalar.is_array() || is_integer(scalar.type)) continue;
      if (std::fabs(ratio * problem_.values[i] - 1) < 1e-3) return ", so a factor of " + scalar.name + " is missing";
      if (std::fabs(ratio / problem_.values[i] - 1) < 1e-3)
        return ", which is a factor of " + scalar.name + " too many";
      if (std::fabs(ratio * problem_.values[i] * problem_.values[i] - 1) < 1e-3)
        return ", so it is divided by " + scalar.name + " and not multiplied";
    }
    const bool is_dropped =
        influence.input == name(result_, element_) && std::fabs(influence.expected - influence.actual - 1) < 1e-3;
    return is_dropped ? ", so its old value is replaced and not added to" : "";
  }

  std::string list_text() const {
    std::vector<std::string> missing, extra, parts;
    for (const Influence& influence : found_) {
      if (influence.actual == 0) {
        missing.push_back(influence.input);
      } else if (influence.expected == 0) {
        extra.push_back(influence.input);
      } else {
        parts.push_back(fmt::format("takes {} {:.4g} times and not {:.4g} times{}", influence.input, influence.actual,
                                    influence.expected, factor_text(influence)));
      }
    }
    if (!extra.empty())
      parts.insert(parts.begin(), fmt::format("depends on {}, which it should not", fmt::join(extra, " and ")));
    if (!missing.empty()) parts.insert(parts.begin(), fmt::format("leaves out {}", fmt::join(missing, " and ")));
    return fmt::format("{}{}", fmt::join(parts, "; it "),
                       is_complete_ ? "; its other inputs count as they should" : "; there may be more such inputs");
  }

  SimProgram& program_;
  const Case& c_;
  const Problem problem_;
  const Expectation base_;
  std::size_t result_ = 0;  ///< the argument with the wrong element
  std::uint64_t element_ = 0;
  double value_ = 0;
  int probes_ = 0;
  std::uint64_t instructions_ = 0;
  std::vector<Influence> found_;
  bool is_complete_ = true;
};

}  // namespace

std::string describe_influence(SimProgram& program, const Case& c) { return InfluenceProbe(program, c).describe(); }

}  // namespace gridmark
