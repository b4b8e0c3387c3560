#include "report/pictures.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/png.h"
#include "report/svg.h"

namespace gridmark {
namespace {

constexpr double kMapSide = 330, kThinnestMap = 24;
constexpr double kCurveWidth = 1040, kCurveHeight = 150, kStripHeight = 14;

/// Every palette grows steadily lighter or darker, so it reads without colour.
Palette ramp(Rgb from, Rgb middle, Rgb to) {
  Palette palette{};
  for (int level = 0; level <= Picture::kTopLevel; ++level) {
    const double along = 2.0 * level / Picture::kTopLevel;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      palette[level][channel] = along < 1 ? from[channel] + along * (middle[channel] - from[channel])
                                          : middle[channel] + (along - 1) * (to[channel] - middle[channel]);
    }
  }
  return palette;
}

Palette value_palette() {
  Palette palette = ramp({20, 40, 90}, {60, 145, 150}, {250, 230, 110});
  palette[Picture::kUnwritten] = {255, 255, 255};
  return palette;
}

Palette error_palette() {
  Palette palette = ramp({245, 165, 80}, {213, 94, 0}, {110, 35, 0});
  palette[0] = {243, 243, 243};
  palette[Picture::kUnwritten] = {255, 255, 255};
  return palette;
}

/// A picture's cells on the page.
class Layout {
 public:
  Layout(const Picture& picture, svg::Point size) : picture_(picture), size_(size) {}

  svg::Point corner(std::size_t cell) const {
    const std::size_t row = cell / picture_.width;
    return {static_cast<double>(cell % picture_.width) * across(), static_cast<double>(row) * down()};
  }
  double across() const { return size_.x / picture_.width; }
  double down() const { return size_.y / picture_.height; }

  Html map(const Raster& raster, const Palette& palette) const {
    return Html::element("image", {{"href", png_address(raster.bytes, picture_.width, palette)},
                                   {"width", fmt::format("{:.1f}", size_.x)},
                                   {"height", fmt::format("{:.1f}", size_.y)},
                                   {"preserveAspectRatio", "none"}}) +
           hatching(raster);
  }

  Html seams() const {
    std::string path;
    for (std::size_t cell = 0; cell < picture_.seams.bytes.size(); ++cell) {
      const std::uint8_t seam = picture_.seams.bytes[cell];
      const auto [x, y] = corner(cell);
      if ((seam & Picture::kLeftSeam) != 0) path += fmt::format("M{:.1f} {:.1f}v{:.2f}", x, y, down());
      if ((seam & Picture::kTopSeam) != 0) path += fmt::format("M{:.1f} {:.1f}h{:.2f}", x, y, across());
    }
    return path.empty() ? Html() : Html::element("path", {{"d", path}, {"class", "seams"}});
  }

 private:
  Html hatching(const Raster& raster) const {
    std::string path;
    for (std::size_t cell = 0; cell < raster.bytes.size(); ++cell) {
      if (raster.bytes[cell] != Picture::kUnwritten) continue;
      const auto [x, y] = corner(cell);
      double length = across();
      for (; (cell + 1) % picture_.width != 0 && raster.bytes[cell + 1] == Picture::kUnwritten; ++cell)
        length += across();
      path += fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.2f}h{:.1f}z", x, y, length, down(), -length);
    }
    return path.empty() ? Html() : Html::element("path", {{"d", path}, {"fill", "url(#hatch)"}});
  }

  const Picture& picture_;
  svg::Point size_;
};

std::string errors_text(const Picture& picture) {
  if (std::ranges::max(picture.errors.bytes) == 0) return "errors: none";
  return picture.largest_error > 0 ? fmt::format("errors, up to {:.2g}", picture.largest_error) : "errors";
}

Html figure(const std::string& caption, svg::Point size, const Html& content) {
  return Html::element("figure", svg::canvas(size, caption, content) + Html::element("figcaption", caption));
}

Html maps(const Picture& picture) {
  const double wide = picture.width * picture.cell_width, tall = picture.height * picture.cell_height;
  const double scale = kMapSide / std::max(wide, tall);
  const svg::Point size{std::max(wide * scale, kThinnestMap), std::max(tall * scale, kThinnestMap)};
  const Layout layout(picture, size);
  const Html seams = layout.seams();
  return figure(fmt::format("expected {}, {:.3g} to {:.3g}", picture.title, picture.low, picture.high), size,
                layout.map(picture.expected, value_palette()) + seams) +
         figure("actual " + picture.title, size, layout.map(picture.actual, value_palette()) + seams) +
         figure(errors_text(picture), size, layout.map(picture.errors, error_palette()) + seams);
}

Html curve(const Layout& layout, const Raster& raster, const char* style) {
  std::string path;
  char command = 'M';
  for (std::size_t cell = 0; cell < raster.bytes.size(); ++cell) {
    const double level = raster.bytes[cell];
    if (level <= Picture::kTopLevel) {
      path += fmt::format("{}{:.1f} {:.1f}", command, layout.corner(cell).x + layout.across() / 2,
                          kCurveHeight - 4 - (kCurveHeight - 8) * level / Picture::kTopLevel);
    }
    command = level <= Picture::kTopLevel ? 'L' : 'M';
  }
  return Html::element("path", {{"d", path}, {"class", style}});
}

Html curves(const Picture& picture) {
  const Layout plot(picture, {kCurveWidth, kCurveHeight}), strip(picture, {kCurveWidth, kStripHeight});
  return figure(fmt::format("{}, {:.3g} to {:.3g}: expected (thick) and actual (thin)", picture.title, picture.low,
                            picture.high),
                {kCurveWidth, kCurveHeight},
                curve(plot, picture.expected, "expected") + curve(plot, picture.actual, "actual") + plot.seams()) +
         figure(errors_text(picture), {kCurveWidth, kStripHeight},
                strip.map(picture.errors, error_palette()) + strip.seams());
}

}  // namespace

Html picture_figure(const Picture& picture) {
  return Html::element("div", {{"class", "pictures"}},
                       picture.height == 1 && picture.width > 1 ? curves(picture) : maps(picture));
}

Html picture_key() {
  const Html hatch = Html::element("pattern",
                                   {{"id", "hatch"},
                                    {"width", "5"},
                                    {"height", "5"},
                                    {"patternUnits", "userSpaceOnUse"},
                                    {"patternTransform", "rotate(45)"}},
                                   svg::box({0, 0}, {2, 5}, svg::kOrange));
  return Html::element("p",
                       Html::element("svg", {{"width", "0"}, {"height", "0"}, {"aria-hidden", "true"}}, hatch) +
                           "Lines are the seams between blocks. Larger values are lighter, and larger errors darker. "
                           "Hatched elements were never written, and black ones are not finite.");
}

}  // namespace gridmark
