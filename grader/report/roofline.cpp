#include "report/roofline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace gridmark {
namespace {

/// The edges of the plot in pixels, as in templates/roofline.svg.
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
  View ticks() const {
    View view;
    for (int power = lowest; power <= highest; ++power)
      view.push_back({{"at", at(std::pow(10, power))}, {"value", fmt::format("{:g}", std::pow(10, power))}});
    return view;
  }
};

double operations(const TimedRun& run) { return run.workload.flops > 0 ? run.workload.flops : run.workload.work_items; }
double intensity(const TimedRun& run) { return operations(run) / run.workload.bytes; }
double rate(const TimedRun& run) { return operations(run) / run.time.median_ms / 1e6; }

/// The solutions differ in shape as well as in colour, for readers who are colour-blind.
View marker(double x, double y, const std::string& solution) {
  const auto [shape, colour] = solution == "baseline"    ? std::pair("m-4 -4h8v8h-8z", "#777")
                               : solution == "reference" ? std::pair("m0 -6l6 6l-6 6l-6 -6z", "#0072b2")
                                                         : std::pair("m0 -6l6 10h-12z", "#d55e00");
  return {{"x", x}, {"y", y}, {"shape", shape}, {"colour", colour}, {"solution", solution}};
}

/// A roof rises along the memory limit from its foot to its ridge, and then stays level at the arithmetic limit `peak`.
View roof(const char* name, double peak, double copy_gb_s, const Axis& across, const Axis& up) {
  const double foot = std::max(std::pow(10, across.lowest), std::pow(10, up.lowest) / copy_gb_s);
  return {{"name", name},
          {"foot_x", across.at(foot)},
          {"foot_y", up.at(foot * copy_gb_s)},
          {"ridge_x", across.at(peak / copy_gb_s)},
          {"ridge_y", up.at(peak)}};
}

View legend(std::span<const TimedRun> runs) {
  std::set<std::string> named;
  View view;
  for (const TimedRun& run : runs) {
    if (named.insert(run.solution).second)
      view.push_back(marker(590 + 95 * static_cast<double>(view.size()), 20, run.solution));
  }
  return view;
}

/// One column of markers for each case. A column that would cover an earlier one moves to the right.
View columns(std::span<const TimedRun> runs, const Axis& across, const Axis& up) {
  View view;
  std::vector<double> taken;
  const TimedRun* previous = nullptr;
  for (const TimedRun& run : runs) {
    if (previous == nullptr || previous->lab != run.lab || previous->case_name != run.case_name) {
      double x = across.at(intensity(run));
      while (std::ranges::any_of(taken, [&](double other) { return std::fabs(other - x) < 13; })) x += 7;
      taken.push_back(x);
      const bool named = std::isdigit(static_cast<unsigned char>(run.case_name.at(0))) == 0;
      // At low intensities the roof is low, which leaves room for the label above it.
      view.push_back({{"x", x},
                      {"label", named ? run.lab + ", " + run.case_name : run.lab},
                      {"label_on_top", intensity(run) < 1}});
    }
    view.back()["markers"].push_back(marker(taken.back(), up.at(rate(run)), run.solution));
    previous = &run;
  }
  return view;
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

View roofline_view(const std::string& card, const Peaks& peaks, std::span<const TimedRun> runs) {
  Axis across{kLeft, kRight}, up{kBottom, kTop};
  std::vector<std::pair<const char*, double>> limits{{"FP32", peaks.fp32_gflop_s}, {"FP64", peaks.fp64_gflop_s}};
  if (std::ranges::any_of(runs, [](const TimedRun& run) { return run.workload.peak == &Peaks::tensor_gflop_s; }))
    limits.emplace_back("FP16 mma", peaks.tensor_gflop_s);
  for (const auto& [name, peak] : limits) {
    across.include(peak / peaks.copy_gb_s);
    up.include(peak);
  }
  for (const TimedRun& run : runs) {
    across.include(intensity(run));
    up.include(rate(run));
  }
  View roofs;
  for (const auto& [name, peak] : limits) roofs.push_back(roof(name, peak, peaks.copy_gb_s, across, up));
  return {{"card", card},
          {"copy_gb_s", std::lrint(peaks.copy_gb_s)},
          {"x_ticks", across.ticks()},
          {"y_ticks", up.ticks()},
          {"roofs", roofs},
          {"legend", legend(runs)},
          {"columns", columns(runs, across, up)}};
}

}  // namespace gridmark
