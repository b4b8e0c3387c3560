#pragma once

#include <span>
#include <unordered_set>

#include "lab/lab.h"

namespace gridmark {

/// Tells whether the host computes a large result or only moves data about, by counting the uploaded values that were
/// in no download. Tracing every value, as small cases do, would take gigabytes. So this follows a sample that is
/// chosen by a hash of the value, which picks the same values in downloads and uploads, wherever they lie.
class HostTraffic {
 public:
  /// `result_elements` is the size of the smallest result.
  HostTraffic(Work work, ElementType type, std::uint64_t result_elements);

  void downloaded(std::span<const std::byte> data);
  void uploaded(std::span<const std::byte> data);

  /// Whether the host made more than a quarter of a result. If the lab's work is to rearrange values, a value counts as
  /// made when it is uploaded beside neither of the neighbours that it had in the download.
  bool computes() const { return made_.size() * one_in_ * 4 > result_elements_; }

 private:
  /// Keys for a value alone and beside each neighbour. Where order does not matter, all three are the same.
  struct Sample {
    std::uint64_t value, with_left, with_right;
  };

  template <class Use>
  void for_each_sample(std::span<const std::byte> data, Use use) const;

  bool order_matters_;
  std::size_t width_;
  std::uint64_t result_elements_, one_in_;
  std::unordered_set<std::uint64_t> seen_, made_;
};

}  // namespace gridmark
