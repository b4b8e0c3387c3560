#include <cmath>

#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const long nx = p.integer("nx"), ny = p.integer("ny"), nz = p.integer("nz"), plane = nx * ny;
  const double c0 = p["c0"].value, c1 = p["c1"].value;
  const double* in = p["in"].data;
  double* out = p["out"].data;
  for (long z = 1; z < nz - 1; ++z) {
    for (long y = 1; y < ny - 1; ++y) {
      for (long x = 1; x < nx - 1; ++x) {
        const long i = z * plane + y * nx + x;
        out[i] = c0 * in[i] + c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
      }
    }
  }
}

/// One rounding of the largest that the sum of the seven terms can be.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * (std::fabs(p["c0"].value) + 6 * std::fabs(p["c1"].value));
}

double sample(const LargeProblem& p, const char* /*array*/, long i) {
  const long nx = p.integer("nx"), ny = p.integer("ny"), nz = p.integer("nz"), plane = nx * ny;
  const long x = i % nx, y = i / nx % ny, z = i / plane;
  if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1) return p.input("out")[i];
  const gridmark::oracle::Input in = p.input("in");
  return p["c0"].value * in[i] +
         p["c1"].value * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, error_unit, nullptr, sample, nullptr};
