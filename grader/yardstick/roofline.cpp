#include "yardstick/roofline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html.h"

namespace gridmark {
namespace {

constexpr double kLeft = 70, kRight = 860, kTop = 50, kBottom = 480;

/// A logarithmic axis that spans whole powers of ten.
struct Axis {
  double from_pixel, to_pixel;
  int lowest = 99, highest = -99;

  void include(double value) {
    lowest = std::min(lowest, static_cast<int>(std::floor(std::log10(value) - 0.1)));
    highest = std::max(highest, static_cast<int>(std::ceil(std::log10(value) + 0.1)));
  }
  double at(double value) const {
    return from_pixel + (to_pixel - from_pixel) * (std::log10(value) - lowest) / (highest - lowest);
  }
};

double operations(const BenchRow& row) { return row.flops > 0 ? row.flops : row.points; }
double intensity(const BenchRow& row) { return operations(row) / row.bytes; }
double rate(const BenchRow& row) { return operations(row) / row.time.median_ms / 1e6; }

std::string text(double x, double y, const std::string& words, const char* anchor, int angle = 0) {
  return fmt::format("<text transform='translate({:.1f} {:.1f}) rotate({})' text-anchor='{}'>{}</text>\n", x, y, angle,
                     anchor, Html(words).markup());
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", x1, y1, x2, y2, colour);
}

/// Told apart by shape as well as by colour.
std::string marker(double x, double y, const std::string& solution) {
  const char* shape = solution == "baseline"    ? "m-4 -4h8v8h-8z' fill='#777"
                      : solution == "reference" ? "m0 -6l6 6l-6 6l-6 -6z' fill='#0072b2"
                                                : "m0 -6l6 10h-12z' fill='#d55e00";
  return fmt::format("<path d='M{:.1f} {:.1f}{}'/>\n", x, y, shape);
}

std::string grid(const Axis& across, const Axis& up) {
  std::string svg;
  for (int power = across.lowest; power <= across.highest; ++power) {
    const double value = std::pow(10, power), x = across.at(value);
    svg += line(x, kTop, x, kBottom, "#e3e3e3") + text(x, kBottom + 18, fmt::format("{:g}", value), "middle");
  }
  for (int power = up.lowest; power <= up.highest; ++power) {
    const double value = std::pow(10, power), y = up.at(value);
    svg += line(kLeft, y, kRight, y, "#e3e3e3") + text(kLeft - 6, y + 4, fmt::format("{:g}", value), "end");
  }
  return svg + text((kLeft + kRight) / 2, kBottom + 40, "operations per byte of unavoidable traffic", "middle") +
         text(16, (kTop + kBottom) / 2, "billions of operations a second", "middle", -90);
}

}  // namespace

std::string roofline_svg(const Benchmark& benchmark) {
  const Peaks& peaks = benchmark.peaks;
  Axis across{kLeft, kRight}, up{kBottom, kTop};
  for (const double peak : {peaks.fp32_gflop_s, peaks.fp64_gflop_s}) {
    across.include(peak / peaks.copy_gb_s);
    up.include(peak);
  }
  for (const BenchRow& row : benchmark.rows) {
    across.include(intensity(row));
    up.include(rate(row));
  }
  const double slope_start = std::max(std::pow(10, across.lowest), std::pow(10, up.lowest) / peaks.copy_gb_s);

  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 880 530' font-family='sans-serif' font-size='12'>\n"
      "<rect width='880' height='530' fill='white'/>\n" +
      grid(across, up);
  svg += text(kLeft, 24, fmt::format("{}: a copy moves {:.0f} GB/s", benchmark.card.name, peaks.copy_gb_s), "start");
  for (const auto& [name, peak] : {std::pair("FP32", peaks.fp32_gflop_s), std::pair("FP64", peaks.fp64_gflop_s)}) {
    const double x = across.at(peak / peaks.copy_gb_s), y = up.at(peak);
    svg += line(across.at(slope_start), up.at(slope_start * peaks.copy_gb_s), x, y, "black") +
           line(x, y, kRight, y, "black");
    svg += text(kRight - 4, y - 4, name, "end");
  }
  double legend_x = 590;
  for (const char* solution : {"baseline", "reference", "tuned"}) {
    svg += marker(legend_x, 20, solution) + text(legend_x + 10, 24, solution, "start");
    legend_x += 95;
  }
  // Labs of one intensity stand side by side.
  std::vector<double> columns;
  double x = 0;
  const BenchRow* previous = nullptr;
  for (const BenchRow& row : benchmark.rows) {
    if (previous == nullptr || previous->lab != row.lab || previous->case_name != row.case_name) {
      x = across.at(intensity(row));
      while (std::ranges::any_of(columns, [&](double taken) { return std::fabs(taken - x) < 13; })) x += 7;
      columns.push_back(x);
      const bool named = std::isdigit(static_cast<unsigned char>(row.case_name.at(0))) == 0;
      svg += line(x, kTop, x, kBottom, "#f0f0f0") +
             text(x - 3, kBottom - 5, named ? row.lab + ", " + row.case_name : row.lab, "start", -90);
    }
    svg += marker(x, up.at(rate(row)), row.solution);
    previous = &row;
  }
  return svg + "</svg>\n";
}

}  // namespace gridmark
