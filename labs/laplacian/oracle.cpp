#include <cmath>

#include "oracle.h"

namespace {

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

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{1, solve, error_unit, nullptr};
