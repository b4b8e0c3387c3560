#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void solve(const Problem& p) {
  std::memcpy(p["out"].data, p["in"].data, p.integer("rows") * p.integer("cols") * sizeof(double));
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{1, solve, nullptr, nullptr};
