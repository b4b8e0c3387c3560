#include "debug/trace/oracle_probe.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "lab/type_names.h"

namespace gridmark {
namespace {

/// What one call of the oracle costs before it reads anything, in the unit of `work`.
constexpr double kCallWork = 200;

/// One array as the oracle's `sample` reads it.
struct ProbedInput {
  const std::function<Number(ArrayElement)>* input;
  std::size_t argument;
};

double work_of_solving(const Problem& problem) {
  double work = problem.function.work_items(problem.values);
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) work += static_cast<double>(problem.elements(i));
  return work;
}

}  // namespace

OracleProbe::OracleProbe(const Problem& problem, const Inputs& inputs, ArrayElement result)
    : problem_(problem),
      inputs_(inputs),
      result_(result),
      has_sample_(problem.sample_work().has_value()),
      work_(kCallWork + problem.sample_work().value_or(work_of_solving(problem))) {}

bool OracleProbe::can_change(std::size_t argument) const {
  const Argument& array = problem_.arguments[argument];
  if (array.filling.distribution == Distribution::sorted) return false;
  // Integers that the oracle or a file gives are mostly indexes, with which the oracle could leave its arrays.
  return !is_integer(array.type) || is_one_of(array.filling.origin, {Filling::Origin::random, Filling::Origin::given});
}

Number OracleProbe::changed(ArrayElement element, int variant) const {
  const Argument& array = problem_.arguments[element.argument];
  const RandomArray& random = inputs_.arrays[element.argument].random;
  const Number value = starting(element);
  auto [low, high] = limits_of(array.type);
  if (random.distribution != Distribution::standard) std::tie(low, high) = std::pair(random.low, random.high);
  // The steps go up and down, and differ from one element to the next, so that those of a range do not cancel.
  const std::uint64_t draw = mix_bits(mix_bits(element.argument + 1) + element.index);
  Number step = variant == 0 ? 1 + draw % 3 : -Number(1 + draw / 3 % 3);
  if (!is_integer(array.type)) {
    // A step that is a small part of the value keeps its sign.
    const Number scale = std::min<Number>(value == 0 ? 1 : std::fabs(value), high - low);
    step = (variant == 0 ? 1 : -0.6) * scale * (1 + static_cast<Number>(draw % 1024) / 1024) / 64;
    return static_cast<double>(value + step > high || value + step < low || (value == 0 && step < 0) ? value - step
                                                                                                     : value + step);
  }
  if (value + step > high || value + step < low) step = variant == 0 ? -step - 3 : -step + 3;
  return std::clamp<Number>(value + step, std::min<Number>(low, value), std::max<Number>(high, value));
}

Number OracleProbe::sampled(const std::function<Number(ArrayElement)>& input) const {
  std::vector<ProbedInput> arrays(inputs_.arrays.size());
  std::vector<oracle::Input> readers(arrays.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    arrays[i] = {&input, i};
    readers[i] = {[](const void* source, long index) {
                    const auto& array = *static_cast<const ProbedInput*>(source);
                    return static_cast<double>((*array.input)({array.argument, static_cast<std::uint64_t>(index)}));
                  },
                  &arrays[i]};
  }
  return problem_.sample(result_.argument, result_.index, inputs_.magnitude, readers);
}

Number OracleProbe::solved(std::span<const InputChange> changes) const {
  Arrays arrays = problem_.starting_values(inputs_);
  for (const InputChange& change : changes) {
    Array& array = arrays[change.argument];
    // The oracle takes real numbers as doubles, in which a small step is not rounded away.
    if (!is_integer(array.type)) array = Array::of(ElementType::float64, array.doubles());
    array.change([&]<class T>(T* elements) {
      for (std::uint64_t index = change.first; index < change.end; ++index) {
        if constexpr (std::is_arithmetic_v<T>)
          elements[index] = static_cast<T>(changed({change.argument, index}, change.variant));
      }
    });
  }
  return problem_.solve(std::move(arrays), inputs_.magnitude)[result_.argument][result_.index];
}

Number OracleProbe::value(std::span<const InputChange> changes) const {
  if (!has_sample_) return solved(changes);
  return sampled([&](ArrayElement element) {
    for (const auto& [argument, first, end, variant] : changes) {
      if (argument == element.argument && element.index >= first && element.index < end)
        return changed(element, variant);
    }
    return starting(element);
  });
}

std::optional<std::vector<std::set<std::uint64_t>>> OracleProbe::reads() const {
  if (!has_sample_) return std::nullopt;
  std::vector<std::set<std::uint64_t>> reads(inputs_.arrays.size());
  sampled([&](ArrayElement element) {
    reads[element.argument].insert(element.index);
    return starting(element);
  });
  return reads;
}

}  // namespace gridmark
