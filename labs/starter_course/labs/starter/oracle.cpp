// The right answer, in double precision. Students get this file, so it is plain C++ and no kernel.
#include "oracle.h"

#include <cmath>

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p["out"].data[i] = p["a"].value * p["x"].data[i] + p["y"].data[i];
}

/// The size of one rounding of the largest result. The rubric's tolerances are multiples of it.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * (std::fabs(p["a"].value) + 1);
}

/// Optional: computes a single element, so that a student's GPU can run the large cases without the reference.
double sample(const LargeProblem& p, const char* /*array*/, long index) {
  return p["a"].value * p.input("x")[index] + p.input("y")[index];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .error_unit = error_unit, .sample = sample};
