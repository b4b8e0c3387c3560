#include <algorithm>
#include <cmath>
#include <vector>

#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void advance(const Problem& p, double* y, double* v, long n) {
  const double dt = p["dt"].value, dx2inv = p["dx2inv"].value;
  for (long step = p.integer("steps"); step > 0; --step) {
    for (long i = 1; i < n - 1; ++i) v[i] += dt * (y[i + 1] + y[i - 1] - 2 * y[i]) * dx2inv;
    for (long i = 1; i < n - 1; ++i) y[i] += dt * v[i];
  }
}

void solve(const Problem& p) { advance(p, p["y"].data, p["v"].data, p.integer("n")); }

/// Nothing damps an error, and one in v is summed into y again at every step: a random walk, integrated. An error in y
/// comes back in v multiplied by up to the highest frequency, 2 / dx.
double error_unit(const Problem& p, const char* array) {
  const double in_y = gridmark::oracle::kDoubleRounding * p.magnitude * std::pow(p["steps"].value, 1.5);
  return array[0] == 'y' ? in_y : in_y * (1 + 2 * std::sqrt(p["dx2inv"].value));
}

/// The classroom pulse: a Gaussian at rest in the middle of [0, 10].
bool start(const Problem& p, const char* name) {
  const long n = p.integer("n");
  for (long i = 0; i < n; ++i) {
    const double x = 10.0 * static_cast<double>(i) / static_cast<double>(n);
    p["y"].data[i] = std::exp(-(x - 5) * (x - 5));
  }
  return std::strcmp(name, "pulse") == 0;
}

/// The wave travels one point a step, so only a stretch around the point matters. Holding the stretch's own ends fixed
/// is wrong, but that error has not reached the middle when the steps end.
double sample(const LargeProblem& p, const char* array, long index) {
  const long steps = p.integer("steps");
  const long first = std::max(index - steps, 0L), count = std::min(index + steps + 1, p.integer("n")) - first;
  const gridmark::oracle::Input starting_y = p.input("y"), starting_v = p.input("v");
  std::vector<double> y(count), v(count);
  for (long i = 0; i < count; ++i) {
    y[i] = starting_y[first + i];
    v[i] = starting_v[first + i];
  }
  advance(p, y.data(), v.data(), count);
  return (array[0] == 'y' ? y : v)[index - first];
}

double sample_work(const Problem& p) { return 2 * p["steps"].value * std::min(2 * p["steps"].value + 1, p["n"].value); }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, error_unit, start, sample, sample_work};
