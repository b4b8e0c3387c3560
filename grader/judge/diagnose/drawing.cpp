#include "judge/diagnose/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace gridmark {
namespace {

constexpr std::int64_t kMostCells = 132, kMostCellsOfCurve = 520;

std::uint8_t level(double value, double low, double high) {
  if (!std::isfinite(value)) return Picture::kNotANumber;
  return high > low ? std::lround(Picture::kTopLevel * std::clamp((value - low) / (high - low), 0.0, 1.0)) : 0;
}

std::uint8_t error_level(const ResultView& view, std::size_t i, double largest) {
  if (!view.is_wrong(i)) return 0;
  if (view.untouched[i]) return Picture::kUnwritten;
  return std::max<std::uint8_t>(1, level(std::fabs(view.actual[i] - view.expected[i]), 0, largest));
}

Picture draw_plane(const ResultView& view, std::int64_t plane) {
  const auto divided = [](std::int64_t whole, std::int64_t part) {
    return static_cast<int>((whole + part - 1) / part);
  };
  Picture picture{.title = view.rank < 3 ? view.name : fmt::format("{0}[{1}], plane {1}", view.name, plane),
                  .cell_width = divided(view.extents[2], view.extents[1] == 1 ? kMostCellsOfCurve : kMostCells),
                  .cell_height = divided(view.extents[1], kMostCells)};
  picture.width = divided(view.extents[2], picture.cell_width);
  picture.height = divided(view.extents[1], picture.cell_height);
  const std::size_t first = plane * view.stride(0), end = first + view.stride(0);
  const auto [low, high] = std::ranges::minmax(std::span(view.expected).subspan(first, end - first));
  picture.low = low;
  picture.high = high;
  for (std::size_t i = first; i < end; ++i) {
    const double error = std::fabs(view.actual[i] - view.expected[i]);
    if (view.is_wrong(i) && !view.untouched[i] && std::isfinite(error))
      picture.largest_error = std::max(picture.largest_error, error);
  }
  for (Raster* raster : {&picture.expected, &picture.actual, &picture.errors, &picture.seams}) {
    raster->bytes.resize(static_cast<std::size_t>(picture.width) * picture.height);
  }
  // A cell shows its element with the largest error. The loop runs backwards, so that the first element wins a tie.
  for (std::size_t i = end; i-- > first;) {
    const std::size_t cell =
        view.coordinate(i, 1) / picture.cell_height * picture.width + view.coordinate(i, 2) / picture.cell_width;
    if (view.starts_tile(i, 2)) picture.seams.bytes[cell] |= Picture::kLeftSeam;
    if (view.starts_tile(i, 1)) picture.seams.bytes[cell] |= Picture::kTopSeam;
    const std::uint8_t error = error_level(view, i, picture.largest_error);
    if (error < picture.errors.bytes[cell]) continue;
    picture.errors.bytes[cell] = error;
    picture.expected.bytes[cell] = level(view.expected[i], low, high);
    picture.actual.bytes[cell] =
        view.untouched[i] && view.starting.empty() ? Picture::kUnwritten : level(view.actual[i], low, high);
  }
  return picture;
}

}  // namespace

std::vector<Picture> draw(const ResultView& view) {
  std::vector<std::int64_t> wrong_planes;
  for (std::size_t i = 0; i < view.size(); ++i) {
    if (view.is_wrong(i) && (wrong_planes.empty() || wrong_planes.back() != view.coordinate(i, 0)))
      wrong_planes.push_back(view.coordinate(i, 0));
  }
  if (wrong_planes.empty()) return {draw_plane(view, view.extents[0] / 2)};
  std::vector<Picture> pictures;
  for (const std::int64_t plane :
       std::set{wrong_planes.front(), wrong_planes[wrong_planes.size() / 2], wrong_planes.back()}) {
    pictures.push_back(draw_plane(view, plane));
  }
  return pictures;
}

}  // namespace gridmark
