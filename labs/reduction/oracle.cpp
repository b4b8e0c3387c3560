#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

template <class Values>
double sum_of(const Values& in, long n) {
  double total = 0;
  for (long i = 0; i < n; ++i) total += in[i];
  return total;
}

void solve(const Problem& p) { p["total"].data[0] = sum_of(p["in"].data, p.integer("n")); }

/// The worst honest order is one running total, as with an atomic for each element: n roundings of partial sums near
/// sqrt(n) in size. They add up like a random walk, to about a sixth of this unit. A tree does far better.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * p["n"].value;
}

double sample(const LargeProblem& p, const char* /*array*/, long /*index*/) {
  return sum_of(p.input("in"), p.integer("n"));
}

double sample_work(const Problem& p) { return p["n"].value; }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .error_unit = error_unit, .sample = sample, .sample_work = sample_work};
