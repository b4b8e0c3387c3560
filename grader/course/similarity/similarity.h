// Finds submissions that share much code, for a person to look at; it never changes a grade. Each source is reduced to
// the set of its sequences of 12 tokens, and two sources are compared by the sequences that they share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "course/run_folder/run_folder.h"

namespace gridmark {

/// The sorted hashes of a source's token sequences. Comments, layout and the author's own names do not affect it.
using Fingerprint = std::vector<std::uint64_t>;

Fingerprint fingerprint_of(std::string_view source);

struct NamedFingerprint {
  std::string name;
  Fingerprint fingerprint;
  std::string author;  ///< two attempts of one author are no pair
};

struct SimilarPair {
  std::string first, second;
  int percent = 0;                 ///< the share of the shorter source's sequences that the other has too
  std::size_t rare_sequences = 0;  ///< the shared sequences that few others in the class have
};

/// The pairs of two `students`, or of a student and one of `outside`, that share at least `least_percent`. Those with
/// the most rare sequences come first. Sequences that are in `stub` are ignored.
std::vector<SimilarPair> similar_pairs(std::vector<NamedFingerprint> students, std::vector<NamedFingerprint> outside,
                                       const Fingerprint& stub, int least_percent);

/// Compares a lab's submissions with each other, with those of earlier run folders, and with the lab's solutions.
std::vector<SimilarPair> similar_submissions(const RunFolder& run, const Installation& installation,
                                             const std::string& lab, const std::vector<std::string>& earlier_folders,
                                             int least_percent);

}  // namespace gridmark
