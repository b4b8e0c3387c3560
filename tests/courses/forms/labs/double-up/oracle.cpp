#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void solve(const Problem& p) {
  for (long i = 0; i < p["y"].size; ++i) p["y"].data[i] += 2 * p["x"].data[i];
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve};
