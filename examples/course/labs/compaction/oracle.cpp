// gridmark compares only as many elements of `out` as the return value says, and in any order.
#include "oracle.h"

namespace {

void solve(const gridmark::oracle::Problem& p) {
  const int* in = p.array<int>("in");
  int* out = p.array<int>("out");
  const long n = p.integer("n"), limit = p.integer("limit");
  int kept = 0;
  for (long i = 0; i < n; ++i) {
    if (in[i] < limit) out[kept++] = in[i];
  }
  *p.array<int>("return") = kept;
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve};
