#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  std::memcpy(p["out"].data, p["in"].data, p.integer("rows") * p.integer("cols") * sizeof(double));
}

double sample(const LargeProblem& p, const char* /*array*/, long index) { return p.input("in")[index]; }

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, nullptr, nullptr, sample, nullptr};
