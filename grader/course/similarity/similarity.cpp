#include "course/similarity/similarity.h"

#include <algorithm>
#include <unordered_map>

namespace gridmark {
namespace {

/// Shorter work than this has too few ways to be written.
constexpr std::size_t kFewestSequences = 40;
/// A run is rare if no more than this many students have it.
constexpr std::size_t kRareAmong = 5;
/// For each student. A textbook method would otherwise list half of the class against the other half.
constexpr std::size_t kMostPairs = 5;

bool comes_first(const SimilarPair& a, const SimilarPair& b) {
  return std::pair(a.rare_sequences, a.percent) > std::pair(b.rare_sequences, b.percent);
}

}  // namespace

std::vector<SimilarPair> similar_pairs(std::vector<NamedFingerprint> students, std::vector<NamedFingerprint> outside,
                                       const Fingerprint& stub, int least_percent) {
  const std::size_t class_size = students.size();
  std::vector<NamedFingerprint> all = std::move(students);
  std::ranges::move(outside, std::back_inserter(all));
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::erase_if(all[i].fingerprint, [&](std::uint64_t run) { return std::ranges::binary_search(stub, run); });
    for (const std::uint64_t run : all[i].fingerprint) holders[run].push_back(i);
  }

  std::vector<SimilarPair> pairs;
  for (std::size_t i = 0; i < class_size; ++i) {
    std::vector<std::size_t> shared(all.size()), rare(all.size());
    for (const std::uint64_t run : all[i].fingerprint) {
      const std::vector<std::size_t>& others = holders[run];
      const bool is_rare = others.size() <= kRareAmong || others[kRareAmong] >= class_size;
      for (const std::size_t other : others) {
        ++shared[other];
        rare[other] += is_rare ? 1 : 0;
      }
    }
    std::vector<SimilarPair> theirs;
    for (std::size_t j = i + 1; j < all.size(); ++j) {
      if (shared[j] < kFewestSequences) continue;
      const auto percent =
          static_cast<int>(100 * shared[j] / std::min(all[i].fingerprint.size(), all[j].fingerprint.size()));
      if (percent >= least_percent) theirs.push_back({all[i].name, all[j].name, percent, rare[j]});
    }
    std::ranges::stable_sort(theirs, comes_first);
    theirs.resize(std::min(theirs.size(), kMostPairs));
    std::ranges::move(theirs, std::back_inserter(pairs));
  }
  std::ranges::stable_sort(pairs, comes_first);
  return pairs;
}

}  // namespace gridmark
