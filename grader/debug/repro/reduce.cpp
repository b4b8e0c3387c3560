#include "debug/repro/reduce.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace gridmark {
namespace {

/// The values to try in [lowest, below): the two smallest, and those near a power of two, where a tile with or without
/// a halo is just filled or just exceeded.
std::set<double> candidates(double lowest, double below) {
  std::set<double> values{lowest, lowest + 1};
  for (std::int64_t power = 2; power <= INT32_MAX; power *= 2) {
    for (const int offset : {-1, 0, 1, 2, 3}) values.insert(static_cast<double>(power + offset));
  }
  std::erase_if(values, [&](double value) { return value < lowest || value >= below; });
  return values;
}

class Search {
 public:
  Search(const Function& function, Values values, const std::function<bool(const Values&)>& fails)
      : function_(function), axes_(reducible_axes(function)), best_(std::move(values)), fails_(fails) {}

  Values run() {
    for (Values before; before != best_;) {
      before = best_;
      lower_together();
      for (const std::size_t axis : axes_) lower(axis);
    }
    return best_;
  }

 private:
  double lowest(std::size_t axis) const {
    return axis == function_.steps ? 1 : static_cast<double>(function_.smallest_extent);
  }

  bool accept(const Values& values) {
    const auto [known, fresh] = answers_.try_emplace(values);
    if (fresh) known->second = fails_(values);
    if (known->second) best_ = values;
    return known->second;
  }

  /// Lowers all axes to a common cap. This reaches cheap cases early, and keeps a failure that needs equal extents.
  void lower_together() {
    double largest = 0;
    for (const std::size_t axis : axes_) largest = std::max(largest, best_[axis]);
    for (const double cap : candidates(1, largest)) {
      Values values = best_;
      for (const std::size_t axis : axes_) values[axis] = std::clamp(cap, lowest(axis), best_[axis]);
      if (values == best_ || accept(values)) return;
    }
  }

  /// Finds the first candidate that fails, and then bisects between it and the last one that passed.
  void lower(std::size_t axis) {
    const auto accept_at = [&](double value) {
      Values values = best_;
      values[axis] = value;
      return accept(values);
    };
    double passes = lowest(axis) - 1;
    for (const double value : candidates(lowest(axis), best_[axis])) {
      if (accept_at(value)) break;
      passes = value;
    }
    while (best_[axis] - passes > 1) {
      const double middle = std::floor((passes + best_[axis]) / 2);
      if (!accept_at(middle)) passes = middle;
    }
  }

  const Function& function_;
  std::vector<std::size_t> axes_;
  Values best_;
  const std::function<bool(const Values&)>& fails_;
  std::map<Values, bool> answers_;
};

}  // namespace

std::vector<std::size_t> reducible_axes(const Function& function) {
  std::vector<std::size_t> axes = function.size;
  if (function.steps && std::ranges::count(axes, *function.steps) == 0) axes.insert(axes.begin(), *function.steps);
  return axes;
}

Values reduce_size(const Function& function, Values values, const std::function<bool(const Values&)>& fails) {
  return Search(function, std::move(values), fails).run();
}

}  // namespace gridmark
