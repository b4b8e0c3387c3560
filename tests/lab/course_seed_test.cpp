#include "lab/course_seed.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "common/places.h"

namespace gridmark::testing {
namespace {

TEST(CourseSeed, AddsPrivateOddSizesAndKeepsEachCriterionOnItsCases) {
  const Lab lab = load_lab(source_folder() / "labs/heat-global");
  const Rubric plain = load_rubric(source_folder() / "rubrics/heat-global.yaml", lab);
  const auto seeded = [&](const char* secret) {
    Rubric rubric = plain;
    apply_course_seed(secret, lab, rubric);
    return rubric;
  };
  const auto new_names = [&](const Rubric& rubric) {
    std::set<std::string> names;
    for (const Case& c : rubric.cases) {
      if (std::ranges::count(plain.cases, c.name, &Case::name) > 0) continue;
      names.insert(c.name);
      EXPECT_TRUE(c.hidden);
      for (const std::size_t axis : lab.functions[0].size) EXPECT_EQ(static_cast<int>(c.values[axis]) % 2, 1);
    }
    return names;
  };
  const Rubric rubric = seeded("one");
  EXPECT_GE(new_names(rubric).size(), 3);
  EXPECT_EQ(new_names(rubric), new_names(seeded("one")));
  EXPECT_NE(new_names(rubric), new_names(seeded("two")));
  EXPECT_NE(rubric.seed, seeded("two").seed);
  EXPECT_EQ(std::set(rubric.criteria[0].cases.begin(), rubric.criteria[0].cases.end()).size(), rubric.cases.size());
  EXPECT_EQ(rubric.cases[rubric.criteria[2].cases.at(0)].name, plain.cases[plain.criteria[2].cases.at(0)].name);
}

}  // namespace
}  // namespace gridmark::testing
