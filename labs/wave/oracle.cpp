#include <cmath>

#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const long n = p.integer("n");
  const double dt = p["dt"].value, dx2inv = p["dx2inv"].value;
  double* y = p["y"].data;
  double* v = p["v"].data;
  for (long step = p.integer("steps"); step > 0; --step) {
    for (long i = 1; i < n - 1; ++i) v[i] += dt * (y[i + 1] + y[i - 1] - 2 * y[i]) * dx2inv;
    for (long i = 1; i < n - 1; ++i) y[i] += dt * v[i];
  }
}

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

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{1, solve, error_unit, start};
