#include "report/svg.h"

#include <fmt/format.h>

namespace gridmark::svg {

Html canvas(Point size, const std::string& description, const Html& content) {
  return Html::element("svg",
                       {{"xmlns", "http://www.w3.org/2000/svg"},
                        {"viewBox", fmt::format("0 0 {:.0f} {:.0f}", size.x, size.y)},
                        {"width", fmt::format("{:.0f}", size.x)},
                        {"font-family", "sans-serif"},
                        {"font-size", "12"},
                        {"role", "img"},
                        {"aria-label", description}},
                       box({0, 0}, size, "white") + content) +
         "\n";
}

Html text(Point at, const std::string& words, const char* anchor, int angle) {
  const std::string place = fmt::format("translate({:.1f} {:.1f}) rotate({})", at.x, at.y, angle);
  return Html::element("text", {{"transform", place}, {"text-anchor", anchor}}, words) + "\n";
}

Html line(Point from, Point to, const char* colour) {
  const std::string path = fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y);
  return Html::element("path", {{"d", path}, {"stroke", colour}}) + "\n";
}

Html box(Point corner, Point size, const char* colour) {
  const std::string path =
      fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}h{:.1f}z", corner.x, corner.y, size.x, size.y, -size.x);
  return Html::element("path", {{"d", path}, {"fill", colour}}) + "\n";
}

}  // namespace gridmark::svg
