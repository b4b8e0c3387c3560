// The oracle of both heat labs.
#pragma once

#include <cmath>

#include "oracle.h"

namespace heat {

using gridmark::oracle::Problem;

inline void solve(const Problem& p) {
  const long nx = p.integer("nx"), ny = p.integer("ny");
  const double r = p["r"].value;
  double* u = p["u"].data;
  double* old = p["scratch"].data;
  for (long step = p.integer("steps"); step > 0; --step) {
    std::memcpy(old, u, nx * ny * sizeof(double));
    for (long y = 1; y < ny - 1; ++y) {
      for (long i = y * nx + 1; i < (y + 1) * nx - 1; ++i) {
        u[i] += r * (old[i - 1] + old[i + 1] + old[i - nx] + old[i + nx] - 4 * old[i]);
      }
    }
  }
}

/// A stable step averages, so it never enlarges an error. Each adds a few roundings, which add up like a random walk.
inline double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * std::sqrt(p["steps"].value);
}

/// The classroom plate: row 0 and column 0 at 200, all else at 0.
inline bool start(const Problem& p, const char* name) {
  const long nx = p.integer("nx"), ny = p.integer("ny");
  for (long x = 0; x < nx; ++x) p["u"].data[x] = 200;
  for (long y = 0; y < ny; ++y) p["u"].data[y * nx] = 200;
  return std::strcmp(name, "plate") == 0;
}

}  // namespace heat
