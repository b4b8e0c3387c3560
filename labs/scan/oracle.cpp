#include <numeric>

#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const auto* in = p.array<unsigned>("in");
  std::partial_sum(in, in + p.integer("n"), p.array<unsigned>("out"));
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const gridmark::oracle::Input in = p.input("in");
  unsigned sum = 0;
  for (long i = 0; i <= index; ++i) sum += static_cast<unsigned>(in[i]);
  return sum;
}

double sample_work(const Problem& p) { return p["n"].value; }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .sample = sample, .sample_work = sample_work};
