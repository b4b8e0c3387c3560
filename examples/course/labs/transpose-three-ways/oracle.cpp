// All three functions compute the same. Values only move, so there is no error unit.
#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const long rows = p.integer("rows"), cols = p.integer("cols");
  const double* in = p["in"].data;
  double* out = p["out"].data;
  for (long row = 0; row < rows; ++row) {
    for (long col = 0; col < cols; ++col) out[col * rows + row] = in[row * cols + col];
  }
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const long rows = p.integer("rows");
  return p.input("in")[index % rows * p.integer("cols") + index / rows];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve, .sample = sample};
