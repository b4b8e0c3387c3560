// The oracle of both heat labs.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "oracle.h"

namespace heat {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

inline void advance(const Problem& p, double* u, double* old, long nx, long ny) {
  const double r = p["r"].value;
  for (long step = p.integer("steps"); step > 0; --step) {
    std::memcpy(old, u, nx * ny * sizeof(double));
    for (long y = 1; y < ny - 1; ++y) {
      for (long i = y * nx + 1; i < (y + 1) * nx - 1; ++i) {
        u[i] += r * (old[i - 1] + old[i + 1] + old[i - nx] + old[i + nx] - 4 * old[i]);
      }
    }
  }
}

inline void solve(const Problem& p) { advance(p, p["u"].data, p["scratch"].data, p.integer("nx"), p.integer("ny")); }

/// Heat travels one point a step, so only a window around the point matters. Holding the window's own border fixed is
/// wrong, but that error has not reached the middle when the steps end.
inline double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const long nx = p.integer("nx"), ny = p.integer("ny"), steps = p.integer("steps");
  const long x = index % nx, left = std::max(x - steps, 0L), width = std::min(x + steps + 1, nx) - left;
  const long y = index / nx, top = std::max(y - steps, 0L), height = std::min(y + steps + 1, ny) - top;
  const gridmark::oracle::Input starting = p.input("u");
  std::vector<double> u(width * height), old(u.size());
  for (long i = 0; i < width * height; ++i) u[i] = starting[(top + i / width) * nx + left + i % width];
  advance(p, u.data(), old.data(), width, height);
  return u[(y - top) * width + x - left];
}

inline double sample_work(const Problem& p) {
  const double steps = p["steps"].value, reach = 2 * steps + 1;
  return steps * std::min(reach, p["nx"].value) * std::min(reach, p["ny"].value);
}

/// A stable step averages, so it never enlarges an error. Each adds a few roundings, which add up like a random walk.
/// With a very small r, though, each step is so like the last that it rounds in the same direction.
inline double error_unit(const Problem& p, const char* /*array*/) {
  const double steps = p["steps"].value;
  const double roundings = p["r"].value < 1e-3 ? std::max(std::sqrt(steps), steps / 4) : std::sqrt(steps);
  return gridmark::oracle::kFloatRounding * p.magnitude * roundings;
}

/// The classroom plate: row 0 and column 0 at 200, all else at 0.
inline bool start(const Problem& p, const char* name) {
  const long nx = p.integer("nx"), ny = p.integer("ny");
  for (long x = 0; x < nx; ++x) p["u"].data[x] = 200;
  for (long y = 0; y < ny; ++y) p["u"].data[y * nx] = 200;
  return std::strcmp(name, "plate") == 0;
}

}  // namespace heat
