#pragma once

#include <span>
#include <unordered_set>

#include "lab/lab.h"

namespace gridmark {

/// Tells a host that computes a large result from one that only moves data about, by counting the uploaded values that
/// no download held. Tracing every value, as the small cases do, would take gigabytes here. So this follows a sample,
/// chosen by value: the same values are picked on the way down and on the way up, wherever they lie.
class HostTraffic {
 public:
  /// `result_elements` is the size of the smallest result.
  HostTraffic(Work work, ElementType type, std::uint64_t result_elements);

  void downloaded(std::span<const std::byte> data);
  void uploaded(std::span<const std::byte> data);

  /// Whether the host made a good part of a result. Where the work is to rearrange, a value counts as made if it has
  /// lost both of its neighbours.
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
