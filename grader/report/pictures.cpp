#include "report/pictures.h"

#include <fmt/ranges.h>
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

constexpr double kMapSide = 330, kThinnestMap = 48, kTickRoom = 55;
constexpr double kCurveWidth = 1040, kCurveHeight = 170, kStripHeight = 14;

/// The colours of a ramp grow steadily lighter or darker, so that a map is legible in grey too.
using Stops = std::array<Rgb, 3>;
constexpr Stops kValueColours{{{20, 40, 90}, {60, 145, 150}, {250, 230, 110}}};
constexpr Stops kErrorColours{{{245, 165, 80}, {213, 94, 0}, {110, 35, 0}}};

bool is_curve(const Picture& picture) { return picture.height == 1 && picture.width > 1; }

bool has_wrong_cells(const Picture& picture) { return std::ranges::max(picture.errors.bytes) != 0; }

std::string value_text(double value) {
  return fmt::format("{:.{}g}", value, std::fabs(value) >= 999.5 && std::fabs(value) < 99999.5 ? 5 : 3);
}

View colour_bar(const Stops& stops, double low, double high) {
  std::vector<std::string> colours;
  for (const Rgb& stop : stops) colours.push_back(fmt::format("#{:02x}{:02x}{:02x}", stop[0], stop[1], stop[2]));
  // If every expected value is the same, all values get the first colour.
  if (low == high) return {{"colours", colours[0] + "," + colours[0]}, {"values", View::array({value_text(low)})}};
  return {{"colours", fmt::to_string(fmt::join(colours, ","))},
          {"values", {value_text(low), value_text((low + high) / 2), value_text(high)}}};
}

/// At most about `most` ticks, at the middles of elements. They are a power of two apart, as blocks mostly are.
View index_ticks(int cells, int elements_in_cell, long most) {
  const long span = static_cast<long>(cells) * elements_in_cell, last = span - elements_in_cell;
  long step = 1;
  while (span > step * std::max(most, 1L)) step *= 2;
  View ticks;
  for (long index = 0; index <= last; index += step)
    ticks.push_back({{"at", 100 * (static_cast<double>(index) + 0.5) / static_cast<double>(span)}, {"value", index}});
  return ticks;
}

Palette ramp(const Stops& stops) {
  const auto& [from, middle, to] = stops;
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

  /// `part` is 0 for the lowest value and 1 for the highest.
  double curve_y(double part) const { return height - 6 - (height - 12) * part; }

  /// The curve has a gap wherever a value is unwritten or not finite.
  std::string curve_path(const Raster& raster) const {
    std::string path;
    char command = 'M';
    for (std::size_t cell = 0; cell < raster.bytes.size(); ++cell) {
      const double level = raster.bytes[cell];
      if (level <= Picture::kTopLevel) {
        path += fmt::format("{}{:.1f} {:.1f}{}", command, corner(cell).first + across / 2,
                            curve_y(level / Picture::kTopLevel), command == 'M' ? "h0" : "");
      }
      command = level <= Picture::kTopLevel ? 'L' : 'M';
    }
    return path;
  }

  View figure(const char* role, const std::string& caption) const {
    const bool is_row = is_curve(picture);
    return {{"role", role},
            {"caption", caption},
            {"width", width},
            {"height", height},
            {"seams", seams},
            {"across_name", is_row ? "element" : "column"},
            {"across", index_ticks(picture.width, picture.cell_width, is_row ? 6 : std::lrint(width / kTickRoom))},
            {"up_name", is_row ? "" : "row"},
            {"up", is_row ? View() : index_ticks(picture.height, picture.cell_height, std::lrint(height / kTickRoom))}};
  }

  View heat_map(const char* role, const std::string& caption, const Raster& raster, const Palette& palette) const {
    View view = figure(role, caption);
    view["image"] = png_url(raster, picture.width, palette);
    view["unwritten"] = unwritten_path(raster);
    return view;
  }

  View value_map(const char* role, const Raster& raster) const {
    View view = heat_map(role, picture.title, raster, ramp(kValueColours));
    view["scale"] = colour_bar(kValueColours, picture.low, picture.high);
    return view;
  }

  View error_map() const {
    Palette palette = ramp(kErrorColours);
    palette[0] = {243, 243, 243};
    std::string caption = picture.largest_error > 0 ? fmt::format("up to {:.3g}", picture.largest_error) : "";
    if (!has_wrong_cells(picture)) caption = "none";
    View view = heat_map("Errors", caption, picture.errors, palette);
    if (picture.largest_error > 0) view["scale"] = colour_bar(kErrorColours, 0, picture.largest_error);
    return view;
  }

  View curves() const {
    View view = figure("Expected and actual", picture.title);
    view["curves"] = {{"expected", curve_path(picture.expected)}, {"actual", curve_path(picture.actual)}};
    for (const double part : {0.0, 0.5, 1.0}) {
      if (part > 0 && picture.high == picture.low) break;
      view["up"].push_back(
          {{"at", 100 * curve_y(part) / height}, {"value", value_text(std::lerp(picture.low, picture.high, part))}});
    }
    return view;
  }
};

View figures_of(const Picture& picture) {
  if (is_curve(picture))
    return {Canvas{picture, kCurveWidth, kCurveHeight}.curves(),
            Canvas{picture, kCurveWidth, kStripHeight}.error_map()};
  const double wide = picture.width * picture.cell_width, tall = picture.height * picture.cell_height;
  const double scale = kMapSide / std::max(wide, tall);
  const Canvas canvas{picture, std::max(wide * scale, kThinnestMap), std::max(tall * scale, kThinnestMap)};
  return {canvas.value_map("Expected", picture.expected), canvas.value_map("Actual", picture.actual),
          canvas.error_map()};
}

/// Explains only the marks that some picture has.
View legend_of(std::span<const Picture> pictures) {
  const auto has = [&](Raster Picture::*raster, auto is_mark) {
    return std::ranges::any_of(pictures,
                               [&](const Picture& p) { return std::ranges::any_of((p.*raster).bytes, is_mark); });
  };
  const auto shows = [&](std::uint8_t mark) {
    const auto is_mark = [mark](std::uint8_t level) { return level == mark; };
    return has(&Picture::errors, is_mark) || has(&Picture::actual, is_mark);
  };
  View legend;
  const auto add = [&](bool is_shown, const char* key, const char* meaning) {
    if (is_shown) legend.push_back({{"key", key}, {"meaning", meaning}});
  };
  add(std::ranges::any_of(pictures, is_curve), "expected", "expected");
  add(std::ranges::any_of(pictures, is_curve), "actual", "actual");
  add(true, "right", "no error");
  add(shows(Picture::kUnwritten), "unwritten", "never written");
  add(shows(Picture::kNotANumber), "not-finite", "not finite");
  add(has(&Picture::seams, [](std::uint8_t seam) { return seam != 0; }), "seam", "where two thread blocks meet");
  return legend;
}

}  // namespace

View pictures_view(const std::string& case_name, std::span<const Picture> pictures) {
  View view{{"name", case_name},
            {"legend", legend_of(pictures)},
            {"has_errors", std::ranges::any_of(pictures, has_wrong_cells)}};
  for (const Picture& picture : pictures)
    view["pictures"].push_back({{"is_curve", is_curve(picture)}, {"figures", figures_of(picture)}});
  return view;
}

}  // namespace gridmark
