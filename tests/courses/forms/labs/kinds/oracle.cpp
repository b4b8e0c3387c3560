#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

bool is_about(const Problem& p, const char* words) { return std::strstr(p.function, words) != nullptr; }

template <class T>
void halve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p.array<T>("out")[i] = p.array<T>("in")[i] / 2;
}

double result_at(const Problem& p, long i) {
  if (is_about(p, "nothing")) return static_cast<double>(i);
  const double input = p["in"].data[i];
  if (is_about(p, "signs")) return input > 0 ? 1 : 0;
  return is_about(p, "host") && input < 0 ? -1 : 3 * input;
}

void solve(const Problem& p) {
  if (p.is_for("pass_wide")) return halve<std::uint64_t>(p);
  if (p.is_for("wrong_wide_in_its_last_bit")) return halve<long long>(p);
  for (long i = 0; i < p.integer("n"); ++i) {
    if (is_about(p, "sums")) {
      p["return"].data[0] += p["in"].data[i];
    } else {
      p["out"].data[i] = result_at(p, i);
    }
  }
}

const char* check(const Problem& before, const Problem& /*expected*/, const Problem& found) {
  for (long i = 0; is_about(found, "larger") && i < found.integer("n"); ++i) {
    const double gain = found["out"].data[i] - before["in"].data[i];
    if (gain <= 0 || gain > 100) return gridmark::oracle::wrong("out[%ld] is not a little larger than its input", i);
  }
  return nullptr;
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve, .check = check};
