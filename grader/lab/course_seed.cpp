#include "lab/course_seed.h"

#include <algorithm>

#include "lab/problem.h"
#include "lab/random_values.h"
#include "support/text.h"

namespace gridmark {
namespace {

Case odd_sized_variant(const Case& c, const Lab& lab, std::uint64_t seed) {
  Case variant = c;
  for (const std::size_t axis : lab.size) {
    // The new extent is 75% to 100% of the old one, so the variant stays within any limit that the case does.
    const auto extent = static_cast<std::uint64_t>(c.values[axis]);
    const std::uint64_t odd = (extent - mix_bits(seed + axis) % (extent / 4 + 1) - 1) | 1;
    variant.values[axis] = variant.sim_values[axis] = std::max<double>(odd, lab.smallest_extent);
  }
  variant.name = lab.size_name(variant.values) + c.name.substr(std::min(c.name.find(','), c.name.size()));
  return variant;
}

std::uint64_t derived_seed(const std::string& secret, const Lab& lab, const Rubric& rubric) {
  return std::stoull(digest({secret, lab.id, std::to_string(rubric.seed)}).substr(0, 16), nullptr, 16);
}

}  // namespace

std::uint64_t private_seed(const std::string& secret, const Lab& lab, const Rubric& rubric) {
  return derived_seed(secret, lab, rubric) >> 12;
}

void apply_course_seed(const std::string& secret, const Lab& lab, Rubric& rubric) {
  rubric.seed = derived_seed(secret, lab, rubric);
  for (std::size_t i = rubric.cases.size(); i-- > 0;) {
    const Case& c = rubric.cases[i];
    if (!c.hidden || c.may_be_too_slow() || c.counted || !c.start.empty()) continue;
    Case variant = odd_sized_variant(c, lab, case_seed(rubric.seed, c.name, 0));
    if (std::ranges::count(rubric.cases, variant.name, &Case::name) > 0) continue;
    rubric.cases.insert(rubric.cases.begin() + static_cast<std::ptrdiff_t>(i), std::move(variant));
    for (Criterion& criterion : rubric.criteria) {
      const bool judges_it = std::ranges::count(criterion.cases, i) > 0;
      for (std::size_t& index : criterion.cases) index += index >= i ? 1 : 0;
      if (judges_it) criterion.cases.push_back(i);
    }
  }
}

}  // namespace gridmark
