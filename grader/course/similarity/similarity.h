// Evidence for a person to look at. Nothing here touches a grade.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "course/run_folder/run_folder.h"

namespace gridmark {

/// The sorted hashes of a source's runs of tokens. Comments, layout, and the names that its author chose, leave no
/// trace in it.
using Fingerprint = std::vector<std::uint64_t>;

Fingerprint fingerprint_of(std::string_view source);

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

/// Compares a lab's submissions with each other, with those of earlier run folders, and with the lab's solutions.
std::vector<SimilarPair> similar_submissions(const RunFolder& run, const Installation& installation,
                                             const std::string& lab, const std::vector<std::string>& earlier_folders,
                                             int least_percent);

}  // namespace gridmark
