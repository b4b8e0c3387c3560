#include "oracle.h"

namespace {

using gridmark::oracle::Problem;

bool is_about(const Problem& p, const char* words) { return std::strstr(p.function, words) != nullptr; }

template <class T>
void halve(const Problem& p) {
  for (long i = 0; i < p.integer("n"); ++i) p.array<T>("out")[i] = p.array<T>("in")[i] / 2;
}

void solve(const Problem& p) {
  if (is_about(p, "wide")) return p.is_for("pass_wide") ? halve<std::uint64_t>(p) : halve<long long>(p);
  for (long i = 0; i < p.integer("n"); ++i) {
    if (is_about(p, "sums")) {
      p["return"].data[0] += p["in"].data[i];
    } else {
      p["out"].data[i] = is_about(p, "nothing") ? static_cast<double>(i) : 3 * p["in"].data[i];
    }
  }
}

const char* check(const Problem& before, const Problem& /*expected*/, const Problem& found) {
  for (long i = 0; is_about(found, "larger") && i < found.integer("n"); ++i) {
    if (found["out"].data[i] <= before["in"].data[i]) return gridmark::oracle::wrong("out[%ld] is no larger than its input", i);
  }
  return nullptr;
}

}  // namespace

const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = solve, .check = check};
