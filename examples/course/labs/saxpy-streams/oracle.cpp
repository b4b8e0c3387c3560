#include "oracle.h"

#include <cmath>

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p["y"].data[i] += p["a"].value * p["x"].data[i];
}

/// One rounding of the largest result.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * (std::fabs(p["a"].value) + 1);
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  return p["a"].value * p.input("x")[index] + p.input("y")[index];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .error_unit = error_unit, .sample = sample};
