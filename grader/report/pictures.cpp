#include "report/pictures.h"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "support/text.h"

namespace gridmark {
namespace {

using Rgb = std::array<std::uint8_t, 3>;
using Palette = std::array<Rgb, 256>;

constexpr double kMapSide = 330, kThinnestMap = 24;
constexpr double kCurveWidth = 1040, kCurveHeight = 150, kStripHeight = 14;

/// A palette through three colours. Choose them steadily lighter or darker, so that a map is legible in grey too.
Palette ramp(Rgb from, Rgb middle, Rgb to) {
  Palette palette{};
  for (int level = 0; level <= Picture::kTopLevel; ++level) {
    const double along = 2.0 * level / Picture::kTopLevel;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      palette[level][channel] = along < 1 ? from[channel] + along * (middle[channel] - from[channel])
                                          : middle[channel] + (along - 1) * (to[channel] - middle[channel]);
    }
  }
  palette[Picture::kUnwritten] = {255, 255, 255};
  return palette;
}

/// A PNG image of the raster, as a `data:` URL.
std::string png_url(const Raster& raster, int width, const Palette& palette) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(raster.bytes.size() / width),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = static_cast<png_uint_32>(palette.size())};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, raster.bytes.data(), 0, palette.data()) == 0) {
    throw std::runtime_error(std::string("cannot make a picture: ") + image.message);
  }
  bytes.resize(size);
  return "data:image/png;base64," + to_base64(bytes);
}

/// A picture stretched over an area of the page. All lengths are in pixels, and the paths are SVG path data.
struct Canvas {
  const Picture& picture;
  double width, height;
  double across = width / picture.width, down = height / picture.height;  ///< the size of one cell
  std::string seams = seams_path();  ///< made once, for all of the picture's figures

  std::pair<double, double> corner(std::size_t cell) const {
    const std::size_t row = cell / picture.width;
    return {static_cast<double>(cell % picture.width) * across, static_cast<double>(row) * down};
  }

  std::string seams_path() const {
    std::string path;
    for (std::size_t cell = 0; cell < picture.seams.bytes.size(); ++cell) {
      const std::uint8_t seam = picture.seams.bytes[cell];
      const auto [x, y] = corner(cell);
      if ((seam & Picture::kLeftSeam) != 0) path += fmt::format("M{:.1f} {:.1f}v{:.2f}", x, y, down);
      if ((seam & Picture::kTopSeam) != 0) path += fmt::format("M{:.1f} {:.1f}h{:.2f}", x, y, across);
    }
    return path;
  }

  /// One rectangle for each stretch of unwritten cells in a row.
  std::string unwritten_path(const Raster& raster) const {
    std::string path;
    for (std::size_t cell = 0; cell < raster.bytes.size(); ++cell) {
      if (raster.bytes[cell] != Picture::kUnwritten) continue;
      const auto [x, y] = corner(cell);
      double length = across;
      for (; (cell + 1) % picture.width != 0 && raster.bytes[cell + 1] == Picture::kUnwritten; ++cell) length += across;
      path += fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.2f}h{:.1f}z", x, y, length, down, -length);
    }
    return path;
  }

  /// The curve has a gap wherever a value is unwritten or not finite.
  std::string curve_path(const Raster& raster) const {
    std::string path;
    char command = 'M';
    for (std::size_t cell = 0; cell < raster.bytes.size(); ++cell) {
      const double level = raster.bytes[cell];
      if (level <= Picture::kTopLevel) {
        path += fmt::format("{}{:.1f} {:.1f}", command, corner(cell).first + across / 2,
                            height - 4 - (height - 8) * level / Picture::kTopLevel);
      }
      command = level <= Picture::kTopLevel ? 'L' : 'M';
    }
    return path;
  }

  View figure(const std::string& caption) const {
    return {{"caption", caption},
            {"width", width},
            {"height", height},
            {"whole_width", std::lrint(width)},
            {"whole_height", std::lrint(height)},
            {"seams", seams}};
  }

  View heat_map(const std::string& caption, const Raster& raster, const Palette& palette) const {
    View view = figure(caption);
    view["image"] = png_url(raster, picture.width, palette);
    view["unwritten"] = unwritten_path(raster);
    return view;
  }

  View error_map() const {
    Palette palette = ramp({245, 165, 80}, {213, 94, 0}, {110, 35, 0});
    palette[0] = {243, 243, 243};
    std::string caption =
        picture.largest_error > 0 ? fmt::format("errors, up to {:.2g}", picture.largest_error) : "errors";
    if (std::ranges::max(picture.errors.bytes) == 0) caption = "errors: none";
    return heat_map(caption, picture.errors, palette);
  }
};

}  // namespace

View figure_views(const Picture& picture) {
  const std::string title = fmt::format("{}, {:.3g} to {:.3g}", picture.title, picture.low, picture.high);
  if (picture.height == 1 && picture.width > 1) {
    const Canvas plot{picture, kCurveWidth, kCurveHeight}, strip{picture, kCurveWidth, kStripHeight};
    View figure = plot.figure(title + ": expected (thick) and actual (thin)");
    figure["curves"] = {{"expected", plot.curve_path(picture.expected)}, {"actual", plot.curve_path(picture.actual)}};
    return {figure, strip.error_map()};
  }
  const double wide = picture.width * picture.cell_width, tall = picture.height * picture.cell_height;
  const double scale = kMapSide / std::max(wide, tall);
  const Canvas canvas{picture, std::max(wide * scale, kThinnestMap), std::max(tall * scale, kThinnestMap)};
  const Palette palette = ramp({20, 40, 90}, {60, 145, 150}, {250, 230, 110});
  return {canvas.heat_map("expected " + title, picture.expected, palette),
          canvas.heat_map("actual " + picture.title, picture.actual, palette), canvas.error_map()};
}

}  // namespace gridmark
