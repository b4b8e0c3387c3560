#include <algorithm>

#include "matrices.h"
#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

void generate(const Problem& p, gridmark::oracle::Random& random) {
  const auto extent = [&](const char* name) { return static_cast<int>(p.integer(name)); };
  matrices::fill(p.array<int>("row_start"), p.array<int>("col"), extent("rows"), extent("cols"), extent("nnz"),
                 random.bits(), matrices::pattern_named(p.starts("") ? "even" : p.start));
}

template <class Values>
double row_product(const Values& row_start, const Values& col, const Values& val, const Values& x, long row) {
  double sum = 0;
  for (auto i = static_cast<long>(row_start[row]); i < static_cast<long>(row_start[row + 1]); ++i)
    sum += val[i] * x[static_cast<long>(col[i])];
  return sum;
}

void solve(const Problem& p) {
  const double *row_start = p["row_start"].data, *col = p["col"].data, *val = p["val"].data, *x = p["x"].data;
  double* y = p["y"].data;
  for (long row = 0, rows = p.integer("rows"); row < rows; ++row) y[row] = row_product(row_start, col, val, x, row);
}

double sample_work(const Problem& p) { return 1 + p["nnz"].value / p["rows"].value; }

/// One running total over a row of k entries errs by about a tenth of k roundings. The unit is for the longest row that
/// the matrix can have.
double error_unit(const Problem& p, const char* /*array*/) {
  const double longest = p.starts("power-law") ? std::min(p["cols"].value, p["nnz"].value) : 2 * sample_work(p);
  return gridmark::oracle::kFloatRounding * p.magnitude * p.magnitude * (longest + 4);
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  return row_product(p.input("row_start"), p.input("col"), p.input("val"), p.input("x"), index);
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2,
                                               .solve = solve,
                                               .error_unit = error_unit,
                                               .sample = sample,
                                               .sample_work = sample_work,
                                               .generate = generate};
