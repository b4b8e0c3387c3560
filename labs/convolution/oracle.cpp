#include <algorithm>

#include "oracle.h"

namespace {

using gridmark::oracle::LargeProblem;
using gridmark::oracle::Problem;

struct Shape {
  explicit Shape(const Problem& p) : rows(p.integer("rows")), cols(p.integer("cols")), radius(p.integer("radius")) {}

  long rows, cols, radius;
};

template <class Values>
double convolved_at(const Shape& shape, const Values& in, const Values& mask, long index) {
  const auto [rows, cols, radius] = shape;
  const long y = index / cols, x = index % cols;
  double sum = 0;
  for (long row = std::max(y - radius, 0L); row <= std::min(y + radius, rows - 1); ++row) {
    for (long col = std::max(x - radius, 0L); col <= std::min(x + radius, cols - 1); ++col)
      sum += mask[(row - y + radius) * (2 * radius + 1) + col - x + radius] * in[row * cols + col];
  }
  return sum;
}

void solve(const Problem& p) {
  const Shape shape(p);
  const double *in = p["in"].data, *mask = p["mask"].data;
  double* out = p["out"].data;
  for (long i = 0; i < shape.rows * shape.cols; ++i) out[i] = convolved_at(shape, in, mask, i);
}

double sample_work(const Problem& p) { return (2 * p["radius"].value + 1) * (2 * p["radius"].value + 1); }

/// As in a matrix product: one rounding for each weight, of partial sums near the root of their number in size.
double error_unit(const Problem& p, const char* /*array*/) {
  return gridmark::oracle::kFloatRounding * p.magnitude * p.magnitude * sample_work(p);
}

double sample(const LargeProblem& p, const char* /*array*/, long index) {
  return convolved_at(Shape(p), p.input("in"), p.input("mask"), index);
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{
    .version = 2, .solve = solve, .error_unit = error_unit, .sample = sample, .sample_work = sample_work};
