#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "debug/trace/terms.h"

namespace gridmark {

/// Gives the elements from `first` to before `end` other values. Each element has two such, chosen by `variant`.
struct InputChange {
  std::size_t argument;
  std::uint64_t first, end;
  int variant;
};

/// Asks the oracle for one element of a result, on inputs that are changed a little and stay valid.
class OracleProbe {
 public:
  OracleProbe(const Problem& problem, const Inputs& inputs, ArrayElement result);

  /// About how many values one call of `value` reads or updates.
  double work() const { return work_; }
  Number value(std::span<const InputChange> changes) const;
  /// By argument, the elements that the oracle reads for the result. Nothing if it has no `sample` to tell that.
  std::optional<std::vector<std::set<std::uint64_t>>> reads() const;

  /// Whether any one element may change while the others stay.
  bool can_change(std::size_t argument) const;
  Number starting(ArrayElement element) const { return inputs_.arrays[element.argument][element.index]; }
  Number changed(ArrayElement element, int variant) const;

 private:
  Number solved(std::span<const InputChange> changes) const;
  Number sampled(const std::function<Number(ArrayElement)>& input) const;

  const Problem& problem_;
  const Inputs& inputs_;
  ArrayElement result_;
  bool has_sample_;
  double work_;
};

}  // namespace gridmark
