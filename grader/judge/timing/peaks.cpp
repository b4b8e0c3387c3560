#include "judge/timing/bench_context.h"

#include <algorithm>

#include "judge/timing/stopping_rule.h"

namespace gridmark::gpu {
namespace {

constexpr std::uint64_t kCopyBytes = 512 << 20;
constexpr int kRuns = 11;
/// Long enough to hide the launch, and too short for the card to throttle.
constexpr double kArithmeticMs = 3;
constexpr int kTrialTurns = 32;

template <class Submit>
double median_ms(BenchContext& bench, Submit submit) {
  std::vector<double> times_ms(kRuns);
  std::ranges::generate(times_ms, [&] {
    bench.stopwatch.start();
    submit();
    return bench.stopwatch.stop();
  });
  return summarise(times_ms).median_ms;
}

double copy_gb_s(BenchContext& bench) {
  const std::uint64_t bytes = std::min(kCopyBytes, (bench.context.free_bytes() + bench.pool.idle_bytes()) / 4);
  const Block from = bench.pool.take(bytes), to = bench.pool.take(bytes);
  bench.harness.fill(from.address(), {{ElementType::float32, 1, 0, bytes / sizeof(float)}});
  const double ms = median_ms(bench, [&] { bench.driver.copy(to.address(), from.address(), bytes, nullptr); });
  return 2e-6 * static_cast<double>(bytes) / ms;
}

double gflop_s(BenchContext& bench, ElementType type) {
  const double trial_ms = median_ms(bench, [&] { bench.harness.multiply_add(type, kTrialTurns); });
  const int turns = std::max(kTrialTurns, static_cast<int>(kTrialTurns * kArithmeticMs / trial_ms));
  double operations = 0;
  const double ms = median_ms(bench, [&] { operations = bench.harness.multiply_add(type, turns); });
  return 1e-6 * operations / ms;
}

}  // namespace

Peaks measure_peaks(BenchContext& bench) {
  return {copy_gb_s(bench), gflop_s(bench, ElementType::float32), gflop_s(bench, ElementType::float64),
          gflop_s(bench, ElementType::float16)};
}

}  // namespace gridmark::gpu
