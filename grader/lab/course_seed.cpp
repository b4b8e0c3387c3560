#include "lab/course_seed.h"

#include <algorithm>

#include "lab/case_values.h"
#include "lab/problem.h"
#include "lab/random_values.h"
#include "support/text.h"

namespace gridmark {
namespace {

Case odd_sized_variant(const Case& c, const Lab& lab, std::uint64_t seed) {
  const Function& function = function_of(lab, c);
  Case variant = c;
  for (const std::size_t axis : function.size) {
    // The new extent is 75% to 100% of the old one, so the variant stays within any limit that the case does.
    const auto extent = static_cast<std::uint64_t>(c.values[axis]);
    const std::uint64_t odd = (extent - mix_bits(seed + axis) % (extent / 4 + 1) - 1) | 1;
    variant.values[axis] = variant.sim_values[axis] = std::max<double>(odd, function.smallest_extent);
  }
  variant.name = default_case_name(lab, c, variant.values);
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
    const Function& function = function_of(lab, c);
    if (!c.hidden || c.may_be_too_slow() || c.counted || function.is_oracles_start(c.start)) continue;
    Case variant = odd_sized_variant(c, lab, case_seed(rubric.seed, c.name, 0));
    if (std::ranges::count(rubric.cases, variant.name, &Case::name) > 0 ||
        mistake_in(function, variant.values, c.start))
      continue;
    rubric.cases.insert(rubric.cases.begin() + static_cast<std::ptrdiff_t>(i), std::move(variant));
    for (Criterion& criterion : rubric.criteria) {
      const bool judges_it = std::ranges::count(criterion.cases, i) > 0;
      for (std::size_t& index : criterion.cases) index += index >= i ? 1 : 0;
      if (judges_it) criterion.cases.push_back(i);
      if (criterion.stand_in && *criterion.stand_in >= i) ++*criterion.stand_in;
    }
  }
}

}  // namespace gridmark
