#include <gtest/gtest.h>

#include "common/scenarios.h"

namespace gridmark::testing {
namespace {

TEST(HostCode, GivesExactlyTheMarkedFindings) {
  const std::string mismatches = ScenarioFile("cuda/client/calls.cu").mismatches();
  EXPECT_TRUE(mismatches.empty()) << mismatches;
}

}  // namespace
}  // namespace gridmark::testing
