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

std::uint8_t error_level(const Scene& scene, std::size_t i, double largest) {
  if (!scene.is_wrong(i)) return 0;
  if (scene.untouched[i]) return Picture::kUnwritten;
  return std::max<std::uint8_t>(1, level(std::fabs(scene.actual[i] - scene.expected[i]), 0, largest));
}

Picture draw_plane(const Scene& scene, std::int64_t plane) {
  const auto divided = [](std::int64_t whole, std::int64_t part) {
    return static_cast<int>((whole + part - 1) / part);
  };
  Picture picture{.title = scene.rank < 3 ? scene.name : fmt::format("{}[{}]", scene.name, plane),
                  .cell_width = divided(scene.extents[2], scene.extents[1] == 1 ? kMostCellsOfCurve : kMostCells),
                  .cell_height = divided(scene.extents[1], kMostCells)};
  picture.width = divided(scene.extents[2], picture.cell_width);
  picture.height = divided(scene.extents[1], picture.cell_height);
  const std::size_t first = plane * scene.stride(0), end = first + scene.stride(0);
  const auto [low, high] = std::ranges::minmax(scene.expected.subspan(first, end - first));
  picture.low = low;
  picture.high = high;
  for (std::size_t i = first; i < end; ++i) {
    const double error = std::fabs(scene.actual[i] - scene.expected[i]);
    if (scene.is_wrong(i) && !scene.untouched[i] && std::isfinite(error))
      picture.largest_error = std::max(picture.largest_error, error);
  }
  for (Raster* raster : {&picture.expected, &picture.actual, &picture.errors, &picture.seams}) {
    raster->bytes.resize(static_cast<std::size_t>(picture.width) * picture.height);
  }
  // A cell shows the worst of its elements, and the first of equals.
  for (std::size_t i = end; i-- > first;) {
    const std::size_t cell =
        scene.coordinate(i, 1) / picture.cell_height * picture.width + scene.coordinate(i, 2) / picture.cell_width;
    if (scene.starts_tile(i, 2)) picture.seams.bytes[cell] |= Picture::kLeftSeam;
    if (scene.starts_tile(i, 1)) picture.seams.bytes[cell] |= Picture::kTopSeam;
    const std::uint8_t error = error_level(scene, i, picture.largest_error);
    if (error < picture.errors.bytes[cell]) continue;
    picture.errors.bytes[cell] = error;
    picture.expected.bytes[cell] = level(scene.expected[i], low, high);
    picture.actual.bytes[cell] =
        scene.untouched[i] && scene.starting.empty() ? Picture::kUnwritten : level(scene.actual[i], low, high);
  }
  return picture;
}

}  // namespace

std::vector<Picture> draw(const Scene& scene) {
  std::vector<std::int64_t> wrong_planes;
  for (std::size_t i = 0; i < scene.size(); ++i) {
    if (scene.is_wrong(i) && (wrong_planes.empty() || wrong_planes.back() != scene.coordinate(i, 0)))
      wrong_planes.push_back(scene.coordinate(i, 0));
  }
  if (wrong_planes.empty()) return {draw_plane(scene, scene.extents[0] / 2)};
  std::vector<Picture> pictures;
  for (const std::int64_t plane :
       std::set{wrong_planes.front(), wrong_planes[wrong_planes.size() / 2], wrong_planes.back()}) {
    pictures.push_back(draw_plane(scene, plane));
  }
  return pictures;
}

}  // namespace gridmark
