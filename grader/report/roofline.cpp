#include "report/roofline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/svg.h"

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

double operations(const TimedRun& run) { return run.workload.flops > 0 ? run.workload.flops : run.workload.work_items; }
double intensity(const TimedRun& run) { return operations(run) / run.workload.bytes; }
double rate(const TimedRun& run) { return operations(run) / run.time.median_ms / 1e6; }

/// Told apart by shape as well as by colour.
Html marker(svg::Point at, const std::string& solution) {
  const auto [shape, colour] = solution == "baseline"    ? std::pair("m-4 -4h8v8h-8z", svg::kGrey)
                               : solution == "reference" ? std::pair("m0 -6l6 6l-6 6l-6 -6z", svg::kBlue)
                                                         : std::pair("m0 -6l6 10h-12z", svg::kOrange);
  return Html::element("path", {{"d", fmt::format("M{:.1f} {:.1f}{}", at.x, at.y, shape)}, {"fill", colour}}) + "\n";
}

Html grid(const Axis& across, const Axis& up) {
  Html html;
  for (int power = across.lowest; power <= across.highest; ++power) {
    const double value = std::pow(10, power), x = across.at(value);
    html += svg::line({x, kTop}, {x, kBottom}, svg::kFaint) +
            svg::text({x, kBottom + 18}, fmt::format("{:g}", value), "middle");
  }
  for (int power = up.lowest; power <= up.highest; ++power) {
    const double value = std::pow(10, power), y = up.at(value);
    html += svg::line({kLeft, y}, {kRight, y}, svg::kFaint) +
            svg::text({kLeft - 6, y + 4}, fmt::format("{:g}", value), "end");
  }
  return html +
         svg::text({(kLeft + kRight) / 2, kBottom + 40}, "operations per byte of unavoidable traffic", "middle") +
         svg::text({16, (kTop + kBottom) / 2}, "billions of operations a second", "middle", -90);
}

Html roofs(const Peaks& peaks, const Axis& across, const Axis& up) {
  const double start = std::max(std::pow(10, across.lowest), std::pow(10, up.lowest) / peaks.copy_gb_s);
  Html html;
  for (const auto& [name, peak] : {std::pair("FP32", peaks.fp32_gflop_s), std::pair("FP64", peaks.fp64_gflop_s)}) {
    const svg::Point ridge{across.at(peak / peaks.copy_gb_s), up.at(peak)};
    html += svg::line({across.at(start), up.at(start * peaks.copy_gb_s)}, ridge, "black") +
            svg::line(ridge, {kRight, ridge.y}, "black") + svg::text({kRight - 4, ridge.y - 4}, name, "end");
  }
  return html;
}

Html legend(std::span<const TimedRun> runs) {
  std::vector<std::string> named;
  Html html;
  for (const TimedRun& run : runs) {
    if (std::ranges::count(named, run.solution) > 0) continue;
    const double x = 590 + 95 * static_cast<double>(named.size());
    html += marker({x, 20}, run.solution) + svg::text({x + 10, 24}, run.solution, "start");
    named.push_back(run.solution);
  }
  return html;
}

/// Labs of one intensity stand side by side.
Html columns(std::span<const TimedRun> runs, const Axis& across, const Axis& up) {
  Html html;
  std::vector<double> taken;
  double x = 0;
  const TimedRun* previous = nullptr;
  for (const TimedRun& run : runs) {
    if (previous == nullptr || previous->lab != run.lab || previous->case_name != run.case_name) {
      x = across.at(intensity(run));
      while (std::ranges::any_of(taken, [&](double other) { return std::fabs(other - x) < 13; })) x += 7;
      taken.push_back(x);
      const bool high = intensity(run) < 1;  // there is room above the slope
      const bool named = std::isdigit(static_cast<unsigned char>(run.case_name.at(0))) == 0;
      html += svg::line({x, kTop}, {x, kBottom}, "#f0f0f0") +
              svg::text({x - 3, high ? kTop + 5 : kBottom - 5}, named ? run.lab + ", " + run.case_name : run.lab,
                        high ? "end" : "start", -90);
    }
    html += marker({x, up.at(rate(run))}, run.solution);
    previous = &run;
  }
  return html;
}

}  // namespace

std::vector<TimedRun> timed_runs(const std::string& lab, const CaseResult& c, const std::string& solution) {
  if (!c.timing || c.timing->status != TimingStatus::measured) return {};
  std::vector<TimedRun> runs;
  const auto add = [&](const std::string& name, const TimeSample& time) {
    if (time.runs > 0) runs.push_back({lab, c.resized_to.empty() ? c.name : c.resized_to, name, time, c.workload});
  };
  add("baseline", c.timing->baseline);
  add("reference", c.timing->reference);
  add(solution, c.timing->submission);
  return runs;
}

Html roofline_svg(const std::string& card, const Peaks& peaks, std::span<const TimedRun> runs) {
  Axis across{kLeft, kRight}, up{kBottom, kTop};
  for (const double peak : {peaks.fp32_gflop_s, peaks.fp64_gflop_s}) {
    across.include(peak / peaks.copy_gb_s);
    up.include(peak);
  }
  for (const TimedRun& run : runs) {
    across.include(intensity(run));
    up.include(rate(run));
  }
  const std::string title = fmt::format("{}: a copy moves {:.0f} GB/s", card, peaks.copy_gb_s);
  return svg::canvas({880, 530}, "roofline of the " + title,
                     grid(across, up) + svg::text({kLeft, 24}, title, "start") + roofs(peaks, across, up) +
                         legend(runs) + columns(runs, across, up));
}

}  // namespace gridmark
