#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const long n = p.integer("n");
  for (long i = 0; i < n; ++i) p["out"].data[i] = p["in"].data[n - 1 - i];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{2, solve, nullptr, nullptr, nullptr, nullptr};
