// The inputs, the expected results and the error bounds of one case. `repro` exports this header too; see
// element_type.h.
#pragma once

#include <map>
#include <utility>

#include "lab/difference.h"
#include "lab/inputs.h"
#include "lab/oracle_view.h"

namespace gridmark {

/// What the oracle is told of a case besides its numbers.
struct CaseLabels {
  std::string function;
  std::string start;  ///< the name of the starting values; empty for the lab's usual ones
  std::vector<std::string> known_starts;
};

/// The part of a Problem that needs no lab folder.
class BasicProblem {
 public:
  /// The arguments' fillings are those of the case's start.
  BasicProblem(std::vector<Argument> list, const oracle::Oracle& oracle, Values given, CaseLabels labels)
      : arguments(std::move(list)),
        values(completed(arguments, std::move(given))),
        labels(std::move(labels)),
        oracle_(oracle) {}
  virtual ~BasicProblem() = default;

  const std::vector<Argument> arguments;
  const Values values;  ///< rounded to their arguments' types, and with those that are derived
  const CaseLabels labels;

  std::uint64_t elements(std::size_t argument) const { return element_count(arguments[argument], values); }
  std::uint64_t bytes(std::size_t argument) const { return elements(argument) * bytes_of(arguments[argument].type); }

  /// The random values that an array starts with, unless it has values from the oracle or a file.
  RandomArray random_array(std::size_t argument, std::uint64_t seed) const {
    const Filling& filling = arguments[argument].filling;
    RandomArray array{arguments[argument].type, seed, 0, elements(argument), filling.distribution};
    for (std::size_t i = 0; i < argument; ++i) array.first_position += elements(i);
    array.low = filling.range.low.at(values);
    array.high = filling.range.high.at(values);
    array.common_share = filling.common_share;
    return array;
  }

  Inputs inputs(std::uint64_t seed) const {
    Inputs inputs;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      InputArray& array = inputs.arrays.emplace_back(InputArray{random_array(i, seed), nullptr});
      if (has_origin(i, Filling::Origin::file) || has_origin(i, Filling::Origin::given)) array.stored = from_file(i);
    }
    add_oracles_inputs(Filling::Origin::generator, seed, inputs);
    require_repeatable(seed, inputs);
    add_oracles_inputs(Filling::Origin::named_start, seed, inputs);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      inputs.magnitude = std::max(inputs.magnitude, magnitude_of(arguments[i], inputs.arrays[i]));
    return inputs;
  }

  /// The arrays that arrive filled. The others are empty.
  Arrays starting_values(const Inputs& inputs) const {
    Arrays arrays(arguments.size());
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      if (arguments[i].is_filled()) arrays[i] = inputs.arrays[i].whole();
    }
    return arrays;
  }

  /// The expected results, and the inputs as they are.
  Arrays solve(Arrays arrays, double magnitude) const {
    OracleCall call(*this, magnitude, &arrays);
    if (oracle_.solve != nullptr) run(call, "solve", [&] { oracle_.solve(call.problem); });
    for (const auto& [i, view] : call.views) {
      if (arguments[i].is_result()) arrays[i] = view.contents();
    }
    return arrays;
  }

  Bounds bounds(std::size_t argument, const Tolerance& tolerance, double magnitude) const {
    const Argument& array = arguments[argument];
    double unit = 0;
    if (array.is_result() && oracle_.error_unit != nullptr) {
      const OracleCall call(*this, magnitude);
      run(call, "error_unit", [&] { unit = oracle_.error_unit(call.problem, array.name.c_str()); });
    }
    return {tolerance.largest * unit, tolerance.rms * unit, array.matching.slack};
  }

  /// How many of an array's first elements are compared.
  std::uint64_t compared_count(std::size_t argument, const Arrays& expected) const {
    const Matching& matching = arguments[argument].matching;
    if (matching.method == Matching::Method::checker) return 0;
    if (!matching.count) return elements(argument);
    const Number count = expected[*matching.count][0];
    if (count >= 0 && count <= elements(argument)) return static_cast<std::uint64_t>(count);
    fail("gives a count that is below 0, or above the size of " + arguments[argument].name);
    return 0;
  }

  /// Compares an array in the way that its argument asks for.
  Difference difference(std::size_t argument, const Array& actual, const Arrays& expected, const Array& starting,
                        const Bounds& bounds) const {
    const Matching& matching = arguments[argument].matching;
    if (matching.is_elementwise()) return compare(actual, expected[argument], starting, bounds);
    Array found = actual, wanted = expected[argument];
    for (Array* array : {&found, &wanted}) {
      array->truncate(compared_count(argument, expected));
      if (matching.method == Matching::Method::any_order) array->sort();
    }
    return compare(found, wanted, matching.method == Matching::Method::in_order ? starting : Array(), bounds);
  }

  bool has_checker() const { return oracle_.check != nullptr; }
  /// What the oracle's own checker finds wrong with the results, if anything.
  std::optional<std::string> complaint(const Arrays& starting, const Arrays& expected, const Arrays& actual,
                                       double magnitude) const {
    if (!has_checker()) return std::nullopt;
    const OracleCall before(*this, magnitude, &starting), right(*this, magnitude, &expected),
        found(*this, magnitude, &actual);
    // A checker that asks whether an error is too large would let NaN pass.
    for (const oracle::Argument& array : found.list)
      std::replace_if(
          array.data, array.data + array.size, [](double value) { return std::isnan(value); }, HUGE_VAL);
    const char* text = nullptr;
    run(found, "check", [&] { text = oracle_.check(before.problem, right.problem, found.problem); });
    return text == nullptr ? std::nullopt : std::optional<std::string>(text);
  }

 protected:
  /// This problem in the form that labs/oracle.h defines.
  struct OracleCall {
    /// It has a copy of each of the `arrays`, with zeros for one that is empty. With none, it has only scalars.
    OracleCall(const BasicProblem& of, double magnitude, const Arrays* arrays = nullptr) : list(of.values.size()) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        list[i].name = of.arguments[i].name.c_str();
        list[i].value = of.values[i];
        list[i].type = of.arguments[i].type_name.c_str();
        list[i].is_array = of.arguments[i].is_array();
        if (arrays != nullptr && of.arguments[i].is_array()) add_array(of, i, &(*arrays)[i]);
      }
      for (const std::string& start : of.labels.known_starts) starts.push_back(start.c_str());
      starts.push_back(nullptr);
      problem = {list.data(),   list.size(), magnitude, of.labels.function.c_str(), of.labels.start.c_str(),
                 starts.data(), &of.mistake_};
    }
    OracleCall(const OracleCall&) = delete;

    void add_array(const BasicProblem& of, std::size_t i, const Array* contents) {
      views.try_emplace(i, of.arguments[i].type, of.elements(i), contents).first->second.describe(list[i]);
    }

    std::vector<oracle::Argument> list;
    std::vector<const char*> starts;
    std::map<std::size_t, OracleView> views;  ///< by argument
    oracle::Problem problem{};
  };

  /// Carries out `call`, which calls the oracle's function of this name.
  virtual void guard(const char* /*name*/, const std::function<void()>& call) const { call(); }
  /// `what` continues "the oracle".
  virtual void fail(const std::string& /*what*/) const { std::abort(); }

  void run(const OracleCall& call, const char* name, const std::function<void()>& work) const {
    guard(name, work);
    for (const auto& [i, view] : call.views) {
      if (view.is_overrun()) fail("writes outside `" + arguments[i].name + "` in `" + name + "`");
    }
  }

  const oracle::Oracle& oracle_;
  mutable oracle::Mistake mistake_{};

 private:
  static Values completed(const std::vector<Argument>& arguments, Values given) {
    for (std::size_t i = 0; i < given.size(); ++i)
      given[i] = rounded_to(arguments[i].type, arguments[i].derived ? arguments[i].derived->at(given) : given[i]);
    return given;
  }

  /// Integers with values of their own are mostly indices, which say nothing about rounding.
  static double magnitude_of(const Argument& argument, const InputArray& array) {
    const bool is_standard = !array.stored && array.random.distribution == Distribution::standard;
    const bool has_values = !is_standard && argument.filling.origin != Filling::Origin::named_start;
    if (!argument.is_filled() || (is_integer(argument.type) && has_values)) return 0;
    if (array.stored) return array.stored->magnitude();
    if (!is_standard) return std::max(std::fabs(array.random.low), std::fabs(array.random.high));
    return is_integer(argument.type) ? std::ldexp(0.5, static_cast<int>(8 * bytes_of(argument.type))) : 1;
  }

  bool has_origin(std::size_t argument, Filling::Origin origin) const {
    return arguments[argument].is_filled() && arguments[argument].filling.origin == origin;
  }

  std::shared_ptr<const Array> from_file(std::size_t argument) const {
    std::shared_ptr<const Array> file = arguments[argument].filling.read_file();
    if (file->bytes.size() == bytes(argument)) return file;
    const auto repeated = std::make_shared<Array>(file->type, elements(argument));
    for (std::size_t i = 0; i < repeated->bytes.size(); ++i) repeated->bytes[i] = file->bytes[i % file->bytes.size()];
    return repeated;
  }

  /// A case's inputs are made more than once, and a generator that varies would make right code wrong. Small cases
  /// show that at little cost.
  void require_repeatable(std::uint64_t seed, const Inputs& inputs) const {
    constexpr std::uint64_t kMostBytes = 1 << 20;
    std::vector<std::size_t> generated;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!has_origin(i, Filling::Origin::generator)) continue;
      if (bytes(i) > kMostBytes) return;
      generated.push_back(i);
    }
    Inputs again = inputs;
    add_oracles_inputs(Filling::Origin::generator, seed, again);
    for (const std::size_t i : generated) {
      if (again.arrays[i].stored->bytes != inputs.arrays[i].stored->bytes)
        fail("fills `" + arguments[i].name + "` differently each time; `generate` must draw only from its `Random`");
    }
  }

  void add_oracles_inputs(Filling::Origin origin, std::uint64_t seed, Inputs& inputs) const {
    const bool is_named = origin == Filling::Origin::named_start;
    OracleCall call(*this, 1);
    bool is_needed = false;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      is_needed = is_needed || has_origin(i, origin);
      if (is_named ? arguments[i].is_array() : has_origin(i, origin)) call.add_array(*this, i, nullptr);
    }
    if (!is_needed) return;
    bool is_known = is_named ? oracle_.start != nullptr : oracle_.generate != nullptr;
    oracle::Random random(seed);
    if (is_known && is_named) run(call, "start", [&] { is_known = oracle_.start(call.problem, labels.start.c_str()); });
    if (is_known && !is_named) run(call, "generate", [&] { oracle_.generate(call.problem, random); });
    std::string others;
    for (const std::string& start : labels.known_starts) others += (others.empty() ? ", which has " : ", ") + start;
    if (!is_known) {
      fail(is_named ? "has no start named `" + labels.start + "`, and nor has lab.yaml" + others
                    : "has no `generate`, which `values: generated` in lab.yaml needs");
    }
    for (const auto& [i, view] : call.views) {
      if (has_origin(i, origin)) inputs.arrays[i].stored = std::make_shared<Array>(view.in_own_type());
    }
  }
};

}  // namespace gridmark
