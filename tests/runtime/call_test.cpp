#include <gtest/gtest.h>

#include "sim/harness/scenarios.h"

namespace gridmark::testing {
namespace {

TEST(HostCode, GivesExactlyTheMarkedFindings) {
  const std::string mismatches = ScenarioFile("runtime/calls.cu").mismatches();
  EXPECT_TRUE(mismatches.empty()) << mismatches;
}

}  // namespace
}  // namespace gridmark::testing
