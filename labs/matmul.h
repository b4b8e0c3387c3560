// The oracle of both matrix products.
#pragma once

#include "oracle.h"

namespace product {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

inline void solve(const Problem& p) {
  const long m = p.integer("m"), n = p.integer("n"), k = p.integer("k");
  const double* a = p["a"].data;
  const double* b = p["b"].data;
  double* c = p["c"].data;
  for (long row = 0; row < m; ++row) {
    for (long term = 0; term < k; ++term) {
      for (long col = 0; col < n; ++col) c[row * n + col] += a[row * k + term] * b[term * n + col];
    }
  }
}

/// With inputs of mean zero, a partial sum of j terms is about sqrt(j) in size, and k roundings of such sums add up
/// like a random walk. So the error grows as k, not as the k * k of the worst case, which would let TF32 through.
inline double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * p.magnitude * p["k"].value;
}

inline double sample(const LargeProblem& p, const char* /*array*/, long index) {
  const long n = p.integer("n"), k = p.integer("k");
  const gridmark::oracle::Input a = p.input("a"), b = p.input("b");
  double sum = 0;
  for (long term = 0; term < k; ++term) sum += a[index / n * k + term] * b[term * n + index % n];
  return sum;
}

inline double sample_work(const Problem& p) { return 2 * p["k"].value; }

}  // namespace product
