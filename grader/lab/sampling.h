// Where there is no reference, a large case is judged by samples: single elements that the oracle works out alone.
#pragma once

#include <functional>

#include "evidence/finding.h"
#include "lab/problem.h"

namespace gridmark {

/// One of each kind of place.
constexpr std::size_t kFewestSamples = 4;

/// How many samples of each result the oracle can take in about a second. 0 if it takes none, or too few to judge by.
std::size_t sample_count(const Problem& problem);

/// Indices into an array of these extents. They take turns among corners, edges, tiles' seams and anywhere.
std::vector<std::uint64_t> sample_places(const std::vector<std::uint64_t>& extents, std::size_t count,
                                         std::uint64_t seed);

using ReadElement = std::function<void(std::uint64_t index, std::span<std::byte> element)>;

/// A wrong-result finding, if a result array is wrong at one of `places`. `seed` is that of the random inputs.
std::optional<Finding> judge_samples(const Problem& problem, std::size_t argument, std::vector<std::uint64_t> places,
                                     const ReadElement& read, const Tolerance& tolerance, std::uint64_t seed);

}  // namespace gridmark
