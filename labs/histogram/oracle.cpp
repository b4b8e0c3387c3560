#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const auto* data = p.array<unsigned char>("data");
  auto* bins = p.array<unsigned>("bins");
  for (long i = 0, n = p.integer("n"); i < n; ++i) ++bins[data[i]];
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const gridmark::oracle::Input data = p.input("data");
  double count = 0;
  for (long i = 0, n = p.integer("n"); i < n; ++i) count += static_cast<long>(data[i]) == index ? 1 : 0;
  return count;
}

double sample_work(const Problem& p) { return p["n"].value; }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .sample = sample, .sample_work = sample_work};
