#include <algorithm>

#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void solve(const Problem& p) {
  const int* in = p.array<int>("in");
  int* out = p.array<int>("out");
  p["return"].data[0] =
      static_cast<double>(std::copy_if(in, in + p.integer("n"), out, [](int value) { return value > 0; }) - out);
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve};
