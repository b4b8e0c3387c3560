#include "judge/diagnose/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace gridmark {
namespace {

/// Fewer wrong elements than this fit too many patterns.
constexpr std::size_t kFewest = 4;
/// Errors from half precision or TF32 stay below this share of the largest value. Errors of logic seldom do.
constexpr double kRoundingError = 2e-3;

/// Values that are next to nothing fit any array with a factor below this.
constexpr double kSmallestFactor = 1e-6;

/// Tries one pattern after another. Each has a method that returns a Shape if the wrong elements fit the pattern.
class ShapeMatcher {
 public:
  ShapeMatcher(const ResultView& view, const AdjacentSteps& adjacent) : view_(view), adjacent_(adjacent) {
    for (std::size_t i = 0; i < view.size(); ++i) {
      if (view.is_wrong(i)) wrong_.push_back(i);
      if (!is_fixed(i)) ++changing_;
    }
  }

  /// Exact explanations come before those that only say where the errors lie.
  Shape match() const {
    for (const auto matcher :
         {&ShapeMatcher::steps, &ShapeMatcher::rearranged, &ShapeMatcher::coverage, &ShapeMatcher::border,
          &ShapeMatcher::not_a_number, &ShapeMatcher::whole_numbers, &ShapeMatcher::rounding, &ShapeMatcher::scaled,
          &ShapeMatcher::filtered, &ShapeMatcher::place}) {
      if (std::optional<Shape> shape = (this->*matcher)()) return *shape;
    }
    return {2 * wrong_.size() > changing_ ? Symptom::everywhere : Symptom::scattered};
  }

 private:
  template <class Test>
  bool all_wrong(Test test) const {
    return std::ranges::all_of(wrong_, test);
  }
  bool is_fixed(std::size_t i) const { return !view_.starting.empty() && view_.starting[i] == view_.expected[i]; }
  /// An element's distance from the array's nearest side. With `far_only`, the sides at index 0 are ignored.
  std::int64_t depth(std::size_t i, bool far_only = false) const {
    std::int64_t least = INT32_MAX;
    for (int axis = 3 - static_cast<int>(view_.rank); axis < 3; ++axis) {
      const std::int64_t at = view_.coordinate(i, axis);
      least = std::min({least, far_only ? least : at, view_.extents[axis] - 1 - at});
    }
    return least;
  }

  std::optional<Shape> steps() const {
    const auto equals = [&](const std::vector<double>& other) {
      for (std::size_t i = 0; i < other.size(); ++i) {
        if (!view_.matches(i, other[i])) return false;
      }
      return !other.empty();
    };
    if (equals(adjacent_.behind)) return Shape{Symptom::steps_behind, view_.name + " is exactly one step behind"};
    if (equals(adjacent_.ahead)) return Shape{Symptom::steps_ahead, view_.name + " is exactly one step ahead"};
    if (equals(adjacent_.first)) return Shape{Symptom::one_step_only, view_.name + " is what a single step gives"};
    return std::nullopt;
  }

  /// Whether nine in ten wrong elements `i` hold the value expected at `origin(i)`. A negative origin is skipped.
  bool come_from(const std::function<std::int64_t(std::size_t)>& origin) const {
    std::size_t fitting = 0, placed = 0;
    for (const std::size_t i : wrong_) {
      const std::int64_t from = origin(i);
      if (from < 0) continue;
      ++placed;
      fitting += view_.matches(i, view_.expected[from]) ? 1 : 0;
    }
    return fitting >= kFewest && 10 * fitting >= 9 * placed;
  }

  std::optional<Shape> rearranged() const {
    if (std::ranges::any_of(wrong_, [&](std::size_t i) { return view_.untouched[i]; }) && !view_.starting.empty())
      return std::nullopt;
    const std::int64_t rows = view_.extents[1], columns = view_.extents[2];
    if (view_.rank == 2 && come_from([&](std::int64_t i) { return i % rows * columns + i / rows; })) {
      return Shape{Symptom::transposed, view_.name + " holds the right values, transposed"};
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (const int by : {-1, 1}) {
        const bool shifted = come_from([&](std::size_t i) -> std::int64_t {
          const std::int64_t from = view_.coordinate(i, axis) - by;
          if (view_.untouched[i] || from < 0 || from >= view_.extents[axis]) return -1;
          return static_cast<std::int64_t>(i) - by * static_cast<std::int64_t>(view_.stride(axis));
        });
        if (!shifted) continue;
        return Shape{Symptom::shifted, fmt::format("{} holds the right values, one {} too {}", view_.name,
                                                   view_.axis_noun(axis), by > 0 ? "late" : "early")};
      }
    }
    return std::nullopt;
  }

  std::optional<Shape> coverage() const { return coverage_shape(view_); }

  std::optional<Shape> border() const {
    const auto on_border = [&](std::size_t i) { return is_fixed(i) && depth(i) == 0; };
    if (std::ranges::none_of(wrong_, on_border) ||
        !all_wrong([&](std::size_t i) { return depth(i) < view_.steps + 1; })) {
      return std::nullopt;
    }
    return Shape{Symptom::border_changed, "the border of " + view_.name + " was changed"};
  }

  std::optional<Shape> not_a_number() const {
    if (!all_wrong([&](std::size_t i) { return !std::isfinite(view_.actual[i]); })) return std::nullopt;
    return Shape{Symptom::not_a_number};
  }

  std::optional<Shape> whole_numbers() const {
    if (wrong_.size() < kFewest) return std::nullopt;
    if (2 * wrong_.size() > changing_ && all_wrong([&](std::size_t i) { return view_.actual[i] == 0; }))
      return Shape{Symptom::all_zero, "every wrong result in " + view_.name + " is a whole number, namely zero"};
    const auto is_cut = [&](std::size_t i) {
      return view_.actual[i] == std::trunc(view_.actual[i]) && view_.expected[i] != std::trunc(view_.expected[i]);
    };
    if (2 * wrong_.size() <= changing_ || !all_wrong(is_cut)) return std::nullopt;
    return Shape{Symptom::whole_numbers, "every result in " + view_.name + " is a whole number"};
  }

  std::optional<Shape> rounding() const {
    double largest = 0;
    for (const double value : view_.expected) largest = std::max(largest, std::fabs(value));
    const auto slight = [&](std::size_t i) {
      return std::fabs(view_.actual[i] - view_.expected[i]) < kRoundingError * largest;
    };
    if (wrong_.size() < kFewest || !all_wrong(slight)) return std::nullopt;
    return Shape{Symptom::rounding, "every error in " + view_.name + " is small, as from rounding rather than logic"};
  }

  std::optional<Shape> scaled() const {
    const auto ratio = [&](std::size_t i) { return view_.actual[i] / view_.expected[i]; };
    const double factor =
        ratio(std::ranges::max(wrong_, {}, [&](std::size_t i) { return std::fabs(view_.expected[i]); }));
    const auto fits = [&](std::size_t i) {
      return std::fabs(view_.actual[i] - factor * view_.expected[i]) <=
             (1 + std::fabs(factor)) * view_.tolerance + 1e-6 * std::fabs(view_.actual[i]);
    };
    if (wrong_.size() < kFewest || std::fabs(factor) < kSmallestFactor || !all_wrong(fits)) return std::nullopt;
    return Shape{Symptom::scaled,
                 fmt::format("every wrong value in {} is {:.4g} times the right one", view_.name, factor)};
  }

  std::optional<Shape> filtered() const {
    if (std::ranges::none_of(view_.launches, &LaunchShape::filters) || 2 * wrong_.size() < changing_)
      return std::nullopt;
    return Shape{Symptom::filtered,
                 view_.name + " is wrong nearly everywhere, and a texture is set to linear filtering"};
  }

  /// Whether all errors lie in a zone that is too small for that to be chance.
  bool confined_to(const std::function<bool(std::size_t)>& zone) const {
    if (!all_wrong(zone)) return false;
    double inside = 0;
    for (std::size_t i = 0; i < view_.size(); ++i) inside += !is_fixed(i) && zone(i) ? 1 : 0;
    const double share = inside / static_cast<double>(changing_);
    return share < 0.8 && std::pow(share, wrong_.size()) < 1e-3;
  }

  /// A seam is the edge between two blocks' tiles.
  bool near_seam(std::size_t i) const {
    const std::int64_t reach = std::min<std::int64_t>(view_.steps, 4);
    for (int axis = 0; axis < 3; ++axis) {
      for (std::int64_t by = 1 - reach; by <= reach; ++by) {
        const std::int64_t at = view_.coordinate(i, axis) + by;
        if (at >= 0 && at < view_.extents[axis] && view_.starts_tile(i + by * view_.stride(axis), axis)) return true;
      }
    }
    return false;
  }

  std::optional<Shape> place() const {
    const std::string& name = view_.name;
    if (view_.has_fixed_border()) {
      for (const bool far_only : {true, false}) {
        if (!confined_to([&](std::size_t i) { return depth(i, far_only) <= view_.steps; })) continue;
        return Shape{Symptom::beside_border,
                     fmt::format("{} is wrong only next to its {}border", name, far_only ? "far " : "")};
      }
    }
    if (confined_to([&](std::size_t i) { return near_seam(i); })) {
      return Shape{Symptom::on_seams, name + " is wrong only along the seams between blocks"};
    }
    Index3 last_seam{};  // 0 along an axis that has no seam
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < view_.size(); ++i) {
        if (view_.starts_tile(i, axis)) last_seam[axis] = std::max(last_seam[axis], view_.coordinate(i, axis));
      }
    }
    const auto in_last_tile = [&](std::size_t i) {
      return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
        return last_seam[axis] > 0 && view_.coordinate(i, axis) >= last_seam[axis];
      });
    };
    if (confined_to(in_last_tile))
      return Shape{Symptom::in_last_tiles, name + " is wrong only in the last, partial tiles"};
    return std::nullopt;
  }

  const ResultView& view_;
  const AdjacentSteps& adjacent_;
  std::vector<std::size_t> wrong_;
  std::size_t changing_ = 0;  ///< how many elements a right answer changes
};

}  // namespace

Shape shape_of(const ResultView& view, const AdjacentSteps& adjacent) { return ShapeMatcher(view, adjacent).match(); }

}  // namespace gridmark
