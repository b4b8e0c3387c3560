// Evidence for a person to look at. Nothing here touches a grade.
#pragma once

#include <string>

#include "course/similarity/fingerprint.h"

namespace gridmark {

struct NamedFingerprint {
  std::string name;
  Fingerprint fingerprint;
};

struct SimilarPair {
  std::string first, second;
  int percent = 0;                 ///< of the shorter one's runs that the other has too
  std::size_t rare_sequences = 0;  ///< those of them that few others in the class have
};

/// The pairs within `students`, and of a student with one of `outside`, that share at least `least_percent`. Those
/// with the most rare runs come first. What is in `stub` counts for nothing.
std::vector<SimilarPair> similar_pairs(std::vector<NamedFingerprint> students, std::vector<NamedFingerprint> outside,
                                       const Fingerprint& stub, int least_percent);

}  // namespace gridmark
