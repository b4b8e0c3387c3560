// Finds out why a grid left part of an array unwritten.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "judge/diagnose/shape.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// The smallest box around some elements.
struct Box {
  Index3 low{INT32_MAX, INT32_MAX, INT32_MAX}, high{-1, -1, -1};

  bool empty() const { return high[0] < 0; }
  void include(const ResultView& view, std::size_t i) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], view.coordinate(i, axis));
      high[axis] = std::max(high[axis], view.coordinate(i, axis));
    }
  }
  bool holds(const ResultView& view, std::size_t i) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return view.coordinate(i, axis) >= low[axis] && view.coordinate(i, axis) <= high[axis];
    });
  }
};

/// How the array was divided among the blocks of the last launch that wrote to it.
struct Tiling {
  LaunchShape launch;
  Index3 tile{1, 1, 1};     ///< the most that one block wrote along each axis
  bool idle_slice = false;  ///< the grid's last row or column of blocks wrote nothing
};

std::optional<Tiling> tiling_of(const ResultView& view) {
  const std::uint32_t last = std::ranges::max(view.writers, {}, &Writer::launch).launch;
  if (last == 0) return std::nullopt;
  std::map<std::uint32_t, Box> blocks;
  for (std::size_t i = 0; i < view.size(); ++i) {
    if (view.writers[i].launch == last) blocks[view.writers[i].block].include(view, i);
  }
  Tiling tiling{view.launches.at(last - 1)};
  const auto& grid = tiling.launch.grid;
  std::int64_t last_x = 0, last_y = 0;
  for (const auto& [block, box] : blocks) {
    for (int axis = 0; axis < 3; ++axis)
      tiling.tile[axis] = std::max(tiling.tile[axis], box.high[axis] - box.low[axis] + 1);
    last_x = std::max(last_x, block % grid[0]);
    last_y = std::max(last_y, block / grid[0] % grid[1]);
  }
  tiling.idle_slice = last_x + 1 < grid[0] || last_y + 1 < grid[1];
  return tiling;
}

std::string launch_text(const LaunchShape& launch) {
  const auto& [grid, block, filters] = launch;
  const int rank = grid[2] * block[2] > 1 ? 3 : grid[1] * block[1] > 1 ? 2 : 1;
  return fmt::format("the grid is {} block{} of {} threads", fmt::join(grid.begin(), grid.begin() + rank, " x "),
                     rank == 1 && grid[0] == 1 ? "" : "s", fmt::join(block.begin(), block.begin() + rank, " x "));
}

/// "the last 3 columns and the last row of c were never written"
std::string strips_text(const ResultView& view, const char* end, const Index3& widths) {
  std::vector<std::string> strips;
  for (int axis = 2; axis >= 0; --axis) {
    if (widths[axis] <= 0) continue;
    strips.push_back(fmt::format(
        "the {} {}", end, widths[axis] == 1 ? view.axis_noun(axis) : counted(widths[axis], view.axis_noun(axis))));
  }
  const bool one = strips.size() == 1 && std::ranges::max(widths) == 1;
  return fmt::format("{} of {} {} never {}", fmt::join(strips, " and "),
                     view.name + (view.has_fixed_border() ? "'s interior" : ""), one ? "was" : "were",
                     view.starting.empty() ? "written" : "updated");
}

/// Whether the grid is sized along `axis` as if every thread wrote an element, though two per block only load the halo.
bool counts_halo(const Tiling& tiling, int axis, std::int64_t extent) {
  const auto& [grid, block, filters] = tiling.launch;
  return block[2 - axis] == tiling.tile[axis] + 2 && grid[2 - axis] * block[2 - axis] >= extent;
}

/// Whether the grid has a block for every element. A single block is assumed to reach as far as its threads.
bool covers_array(const Tiling& tiling, const Index3& extents) {
  const auto &grid = tiling.launch.grid, &block = tiling.launch.block;
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    const std::int64_t blocks = grid[2 - axis];
    return (blocks == 1 ? std::max(tiling.tile[axis], block[2 - axis]) : blocks * tiling.tile[axis]) >= extents[axis];
  });
}

Symptom tail_symptom(const ResultView& view, const Index3& tail, const Tiling& tiling) {
  if (view.rank > 1 && tiling.idle_slice && tiling.launch.grid[0] != tiling.launch.grid[1] &&
      std::ranges::count_if(tail, [](std::int64_t width) { return width > 0; }) == 1) {
    return Symptom::grid_swapped;
  }
  bool halo = true, whole_tiles = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (tail[axis] <= 0) continue;
    halo = halo && counts_halo(tiling, axis, view.extents[axis] - 2);
    whole_tiles = whole_tiles || tail[axis] >= tiling.tile[axis];
  }
  if (halo) return Symptom::halo_counted;
  if (covers_array(tiling, view.extents)) return Symptom::guard_too_tight;
  return whole_tiles ? Symptom::grid_too_small : Symptom::grid_rounded_down;
}

bool only_diagonal(const ResultView& view, const Box& written, const Tiling& tiling) {
  for (std::size_t i = 0; i < view.size(); ++i) {
    const auto tile_along = [&](int axis) {
      return (view.coordinate(i, axis) - written.low[axis]) / tiling.tile[axis];
    };
    if (!view.untouched[i] && tile_along(1) != tile_along(2)) return false;
  }
  return tiling.tile[1] > 1;
}

/// A copy that was the last to write the array, and stopped short of its end.
std::optional<Shape> short_copy(const ResultView& view) {
  if (view.copied_bytes == 0 || view.copied_bytes >= view.bytes) return std::nullopt;
  const std::string share =
      view.bytes % view.copied_bytes == 0 ? fmt::format(", which is 1/{} of it", view.bytes / view.copied_bytes) : "";
  return Shape{Symptom::partly_copied, fmt::format("the copy into {} moved {} of its {} bytes{}", view.name,
                                                   view.copied_bytes, view.bytes, share)};
}

/// Whether the misses fill the square tiles on the diagonal, and nothing else.
bool is_diagonal_missed(const ResultView& view, const std::vector<std::size_t>& misses) {
  std::int64_t side = 1;
  for (const std::size_t i : misses) side = std::max(side, std::abs(view.coordinate(i, 1) - view.coordinate(i, 2)) + 1);
  const auto is_on_diagonal = [&](std::size_t i) {
    return view.coordinate(i, 1) / side == view.coordinate(i, 2) / side;
  };
  if (view.rank != 2 || side < 4 || side >= std::min(view.extents[1], view.extents[2])) return false;
  for (std::size_t i = 0; i < view.size(); ++i) {
    if (is_on_diagonal(i) ? !view.untouched[i] : view.is_wrong(i)) return false;
  }
  return true;
}

}  // namespace

std::optional<Shape> coverage_shape(const ResultView& view) {
  Box written, missed;
  std::vector<std::size_t> misses;
  for (std::size_t i = 0; i < view.size(); ++i) {
    if (!view.untouched[i]) {
      written.include(view, i);
    } else if (view.is_wrong(i)) {
      missed.include(view, i);
      misses.push_back(i);
    }
  }
  if (misses.empty()) return std::nullopt;
  if (std::optional<Shape> shape = short_copy(view)) return shape;
  if (written.empty()) return Shape{Symptom::nothing_written, "nothing in " + view.name + " was changed"};

  if (is_diagonal_missed(view, misses))
    return Shape{Symptom::diagonal_unwritten,
                 "the tiles on the diagonal of " + view.name + " were skipped, and all others are right"};
  const std::optional<Tiling> tiling = tiling_of(view);
  if (!tiling) return Shape{Symptom::partly_copied, "only part of " + view.name + " was written, and by no kernel"};
  const std::string launch = " (" + launch_text(tiling->launch) + ")";
  if (std::ranges::any_of(misses, [&](std::size_t i) { return written.holds(view, i); })) {
    if (only_diagonal(view, written, *tiling)) {
      return Shape{Symptom::only_diagonal, "only the tiles on the diagonal of " + view.name + " were written"};
    }
    return Shape{Symptom::gaps_unwritten, "there are gaps between the written parts of " + view.name + launch};
  }
  Index3 head{}, tail{};
  for (int axis = 0; axis < 3; ++axis) {
    head[axis] = written.low[axis] - missed.low[axis];
    tail[axis] = missed.high[axis] - written.high[axis];
  }
  if (std::ranges::max(head) > 0) return Shape{Symptom::head_unwritten, strips_text(view, "first", head)};
  return Shape{tail_symptom(view, tail, *tiling), strips_text(view, "last", tail) + launch};
}

}  // namespace gridmark
