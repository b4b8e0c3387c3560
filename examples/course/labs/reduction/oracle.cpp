// The right answer, in double precision.
#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const double* in = p["in"].data;
  const long n = p.integer("n");
  double total = 0;
  for (long i = 0; i < n; ++i) total += in[i];
  p["total"].data[0] = total;
}

/// The worst honest order is one running total, as with an atomic per element: n roundings of partial sums near
/// sqrt(n) in size. They add up like a random walk, to about a sixth of this unit. A tree does far better.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * p.integer("n");
}

/// The only element of the result, for the large cases.
double sample(const LargeProblem& p, const char* /*array*/, long /*index*/) {
  const auto& in = p.input("in");
  const long n = p.integer("n");
  double total = 0;
  for (long i = 0; i < n; ++i) total += in[i];
  return total;
}

double sample_work(const Problem& p) { return p.integer("n"); }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, error_unit, nullptr, sample, sample_work};
