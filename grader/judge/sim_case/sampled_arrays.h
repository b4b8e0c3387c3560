#pragma once

#include "cuda/sim/sampling/sampled_device.h"
#include "judge/case/case_arrays.h"

namespace gridmark {

/// The arrays of a large case in the simulator. Inputs are made where they are read, and the elements that are known at
/// the end are compared with the oracle's samples.
class SampledArrays : public CaseArrays {
 public:
  SampledArrays(sim::SampledDevice& device, const Rubric& rubric, const Case& c, const Problem& problem);

  const Problem& problem;
  const std::uint64_t seed;  ///< of the inputs
  const Inputs inputs;

  const std::vector<MemoryRange>& arguments() const override { return arguments_; }
  void load() override;
  std::vector<Finding> compare() override;

  /// How many elements of results `compare` compared.
  std::uint64_t compared() const { return compared_; }
  /// The index of the first wrong element that `compare` met, by argument.
  const std::map<std::size_t, std::uint64_t>& wrong_elements() const { return wrong_elements_; }
  /// The value of an element, unless it is unknown.
  std::optional<Number> element(std::size_t argument, std::uint64_t index) const;

 private:
  /// False if the element is unknown.
  bool read(std::size_t argument, std::uint64_t index, std::span<std::byte> element) const;
  std::vector<std::uint64_t> known_places(std::size_t argument, std::size_t count) const;
  std::optional<Finding> compare_result(std::size_t argument);
  std::optional<Finding> compare_input(std::size_t argument) const;

  sim::SampledDevice& device_;
  Tolerance tolerance_;
  std::vector<MemoryRange> arguments_;
  std::uint64_t compared_ = 0;
  std::map<std::size_t, std::uint64_t> wrong_elements_;
};

}  // namespace gridmark
