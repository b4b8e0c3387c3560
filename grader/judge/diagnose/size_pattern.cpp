#include "judge/diagnose/size_pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace gridmark {
namespace {

constexpr const char* kPartialTile =
    "follow a thread of the last, partial tile along that extent: what does it load, and what does it store?";
constexpr const char* kSeveralBlocks =
    "the sizes that pass fit in one tile or one block along that extent: look at how the code gets to the second";
constexpr const char* kRectangle =
    "two extents may be mixed up: check the length of a row in every index, and which extent each guard uses";
constexpr const char* kSwap =
    "follow which buffer holds the newest values after each step, and where the last one leaves them";

struct Candidate {
  SizePattern pattern;
  std::function<bool(const Values&)> holds;
};

using Axes = std::vector<std::size_t>;

/// Every non-empty subset of the lab's first four size arguments, the larger subsets first.
std::vector<Axes> sets_of_axes(const Function& function) {
  std::vector<Axes> sets;
  const std::size_t count = std::min<std::size_t>(function.size.size(), 4);
  for (unsigned bits = 1; bits < 1U << count; ++bits) {
    Axes& axes = sets.emplace_back();
    for (std::size_t axis = 0; axis < count; ++axis) {
      if ((bits >> axis & 1) != 0) axes.push_back(function.size[axis]);
    }
  }
  std::ranges::stable_sort(sets, std::greater(), &Axes::size);
  return sets;
}

Candidate on_any(const Function& function, const Axes& axes, const char* suffix, const std::string& predicate,
                 const char* advice, const std::function<bool(std::int64_t)>& test) {
  std::vector<std::string> names;
  for (const std::size_t axis : axes) names.push_back(function.arguments[axis].name + suffix);
  return {{fmt::format("{} is {}", fmt::join(names, " or "), predicate), advice}, [axes, test](const Values& values) {
            return std::ranges::any_of(axes,
                                       [&](std::size_t axis) { return test(static_cast<std::int64_t>(values[axis])); });
          }};
}

/// Broader conditions come first and so win ties: if the cases fit two conditions, the broader one is safer to state.
std::vector<Candidate> candidates(const Function& function) {
  std::vector<Candidate> all;
  if (function.steps) {
    all.push_back(on_any(function, {*function.steps}, "", "odd", kSwap, [](std::int64_t n) { return n % 2 == 1; }));
    all.push_back(on_any(function, {*function.steps}, "", "even", kSwap, [](std::int64_t n) { return n % 2 == 0; }));
    all.push_back(on_any(function, {*function.steps}, "", "more than 1", kSwap, [](std::int64_t n) { return n > 1; }));
  }
  for (const Axes& axes : sets_of_axes(function)) {
    if (axes.size() == 2) {
      all.push_back(
          {{function.arguments[axes[0]].name + " and " + function.arguments[axes[1]].name + " differ", kRectangle},
           [axes](const Values& values) { return values[axes[0]] != values[axes[1]]; }});
    }
    for (std::int64_t tile = 1024; tile >= 4; tile /= 2) {
      const std::string ragged = fmt::format("not a multiple of {}", tile);
      all.push_back(on_any(function, axes, "", ragged, kPartialTile, [tile](std::int64_t n) { return n % tile != 0; }));
      if (function.smallest_extent < 3) continue;
      all.push_back(
          on_any(function, axes, " - 2", ragged, kPartialTile, [tile](std::int64_t n) { return (n - 2) % tile != 0; }));
    }
    for (std::int64_t tile = 8; tile <= 1024; tile *= 2) {
      all.push_back(on_any(function, axes, "", fmt::format("one more than a multiple of {}", tile), kPartialTile,
                           [tile](std::int64_t n) { return n % tile == 1; }));
      all.push_back(on_any(function, axes, "", fmt::format("more than {}", tile), kSeveralBlocks,
                           [tile](std::int64_t n) { return n > tile; }));
    }
  }
  return all;
}

}  // namespace

std::optional<SizePattern> size_pattern(const Function& function, const std::vector<Values>& failing,
                                        const std::vector<Values>& passing) {
  if (failing.size() < 3 || passing.size() < 2) return std::nullopt;
  std::optional<SizePattern> best;
  // A condition explains little if more than a quarter of the passing cases meet it too.
  auto fewest = static_cast<std::ptrdiff_t>(passing.size() / 4 + 1);
  for (const auto& [pattern, holds] : candidates(function)) {
    const std::ptrdiff_t exceptions = std::ranges::count_if(passing, holds);
    if (exceptions >= fewest || !std::ranges::all_of(failing, holds)) continue;
    fewest = exceptions;
    best = pattern;
  }
  return best;
}

}  // namespace gridmark
