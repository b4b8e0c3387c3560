// Without a reference, a large case is judged by samples: single elements that the oracle computes one at a time.
#pragma once

#include <functional>
#include <span>

#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

/// Enough for one sample at a corner, one on an edge, one at a seam between tiles and one anywhere.
constexpr std::size_t kFewestSamples = 4;

/// How many samples of each result array the oracle can compute in about a second. 0 if that is too few to judge by,
/// or if the oracle has no `sample`.
std::size_t sample_count(const Problem& problem);

/// Chooses `count` flat indices into an array of these extents, taking the four kinds of sample in turn.
std::vector<std::uint64_t> sample_places(const std::vector<std::uint64_t>& extents, std::size_t count,
                                         std::uint64_t seed);

using ReadElement = std::function<void(std::uint64_t index, std::span<std::byte> element)>;

/// A wrong-result finding, if a result array is wrong at one of `places`. If an element is wrong, the index of the
/// first goes to `first_wrong`.
std::optional<Finding> judge_samples(const Problem& problem, std::size_t argument, std::vector<std::uint64_t> places,
                                     const ReadElement& read, const Tolerance& tolerance, const Inputs& inputs,
                                     std::uint64_t* first_wrong = nullptr);

}  // namespace gridmark
