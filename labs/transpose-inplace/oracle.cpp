#include <utility>

#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const long n = p.integer("n");
  double* a = p["a"].data;
  for (long row = 0; row < n; ++row) {
    for (long col = 0; col < row; ++col) std::swap(a[row * n + col], a[col * n + row]);
  }
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const long n = p.integer("n");
  return p.input("a")[index % n * n + index / n];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, nullptr, nullptr, sample, nullptr};
