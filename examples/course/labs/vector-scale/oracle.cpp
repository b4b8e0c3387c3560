#include "oracle.h"

#include <cmath>

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p["x"].data[i] *= p["factor"].value;
}

/// One rounding of the largest product.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * std::fabs(p["factor"].value);
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  return p["factor"].value * p.input("x")[index];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .error_unit = error_unit, .sample = sample};
