#include "judge/timing/device_array_cache.h"

#include <gtest/gtest.h>

#include "common/places.h"
#include "lab/rubric.h"

namespace gridmark::gpu {
namespace {

Lab lab_named(const std::string& id) { return load_lab(testing::source_folder() / "labs" / id); }

TEST(Shrink, LeavesWhatFits) {
  const Lab lab = lab_named("transpose");
  const Values values{0, 0, 4096, 4096};
  EXPECT_EQ(fit_to_memory(lab.functions[0], values, footprint(lab.functions[0], values)), values);
}

TEST(Shrink, KeepsShortExtentsAndSettings) {
  const Lab lab = lab_named("heat-global");
  const Values values{0, 0, 65000, 18, 64, 0.19};
  const Values fitted =
      fit_to_memory(lab.functions[0], values, footprint(lab.functions[0], values) / 2).value_or(values);
  EXPECT_LE(fitted[2], 32500);
  EXPECT_EQ(fitted, (Values{0, 0, fitted[2], 18, 64, 0.19}));
}

TEST(Shrink, RefusesWhatCouldNotStandForTheCase) {
  const Lab lab = lab_named("transpose");
  EXPECT_FALSE(fit_to_memory(lab.functions[0], {0, 0, 8191, 8191}, 10 << 20));
  EXPECT_FALSE(fit_to_memory(lab.functions[0], {0, 0, 100, 100}, footprint(lab.functions[0], {0, 0, 99, 99})));
}

TEST(Shrink, EveryShippedCaseFitsOneGigabyteAtOddSizes) {
  constexpr std::uint64_t kFree = 1 << 30;
  int shrunk = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(testing::source_folder() / "rubrics")) {
    if (file.path().extension() != ".yaml") continue;
    const Lab lab = lab_named(lab_of_rubric(file));
    for (const Case& c : load_rubric(file, lab).cases) {
      const Values fitted = fit_to_memory(lab.functions[0], c.values, kFree).value_or(c.values);
      EXPECT_LE(footprint(lab.functions[0], fitted), kFree) << lab.id << " " << c.name;
      if (fitted == c.values) continue;
      ++shrunk;
      EXPECT_GT(footprint(lab.functions[0], fitted), kFree * 0.85) << lab.id << " " << c.name;
      for (const std::size_t axis : lab.functions[0].size) EXPECT_EQ(static_cast<int>(fitted[axis]) % 2, 1);
    }
  }
  EXPECT_GT(shrunk, 0);
}

}  // namespace
}  // namespace gridmark::gpu
