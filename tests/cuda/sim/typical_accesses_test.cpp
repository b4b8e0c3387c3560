#include "cuda/sim/checks/typical_accesses.h"

#include <gtest/gtest.h>

#include "common/scenarios.h"

namespace gridmark::testing {
namespace {

class CostliestAccesses : public ::testing::Test {
 protected:
  std::vector<WarpAccess> of(const std::string& scenario) {
    sim::TypicalAccesses observer;
    const auto line = static_cast<std::uint64_t>(file.line_with("SCENARIO(" + scenario + ")"));
    return observer.costliest(file.program(Ptx::optimised).run({line}, {}, {&observer}).counters);
  }
  static std::uint32_t stride_of(const WarpAccess& access) {
    return access.lanes.at(1).offset - access.lanes[0].offset;
  }

  ScenarioFile file{"cuda/sim/counters.cu"};
};

TEST_F(CostliestAccesses, ComeFirstAndAreThoseOfAWholeWarp) {
  const std::vector<WarpAccess> plain = of("plain_transpose");
  ASSERT_EQ(plain.size(), 2U);
  EXPECT_TRUE(plain[0].writes);
  EXPECT_EQ(plain[0].lanes.size(), 32U);
  EXPECT_EQ(stride_of(plain[0]), 257U * 4);
  EXPECT_EQ(stride_of(plain[1]), 4U);

  const std::vector<WarpAccess> tiled = of("unpadded_transpose");
  ASSERT_EQ(tiled.size(), 4U);
  EXPECT_EQ(tiled[0].line, file.line_with("// out of the tile"));
  EXPECT_TRUE(tiled[0].is_shared && !tiled[0].writes);
  EXPECT_EQ(stride_of(tiled[0]), 128U);
}

TEST_F(CostliestAccesses, CountRepeatedReadsAndKnowHowTheBanksServeWideOnes) {
  const WarpAccess repeated = of("repeated_reads").at(0);
  EXPECT_EQ(repeated.line, file.line_with("// two passes, and then one"));
  EXPECT_EQ(stride_of(repeated), 8U);

  std::map<bool, std::uint32_t> phase_lanes;
  for (const WarpAccess& access : of("vectors_in_banks")) {
    if (access.is_shared) phase_lanes[access.writes] = access.phase_lanes;
  }
  EXPECT_EQ(phase_lanes, (std::map<bool, std::uint32_t>{{false, 16}, {true, 8}}));
}

}  // namespace
}  // namespace gridmark::testing
