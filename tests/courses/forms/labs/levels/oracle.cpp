#include <algorithm>
#include <vector>

#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

void generate(const Problem& p, gridmark::oracle::Random& random) {
  int* row_start = p.array<int>("row_start");
  const long n = p.integer("n");
  for (long i = 1; i < n; ++i) row_start[i] = static_cast<int>(2 * i + random.below(2));
  row_start[n] = static_cast<int>(p.integer("edges"));
}

void solve(const Problem& p) {
  const int *row_start = p.array<int>("row_start"), *col = p.array<int>("col");
  int* depth = p.array<int>("depth");
  std::fill_n(depth, p.integer("n"), -1);
  std::vector<long> queue{p.integer("source")};
  depth[queue[0]] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (int i = row_start[queue[next]]; i < row_start[queue[next] + 1]; ++i) {
      if (depth[col[i]] >= 0) continue;
      depth[col[i]] = depth[queue[next]] + 1;
      queue.push_back(col[i]);
    }
  }
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve, .generate = generate};
