#include <gtest/gtest.h>

#include <algorithm>

#include "common/scenarios.h"

namespace gridmark::testing {
namespace {

std::vector<std::string> scenario_files() {
  std::vector<std::string> names;
  for (const fs::directory_entry& file : fs::directory_iterator(source_folder() / "tests/cuda/sim/scenarios")) {
    if (!file.is_directory()) names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class Scenarios : public ::testing::TestWithParam<std::string> {};

TEST_P(Scenarios, GiveExactlyTheMarkedFindings) {
  const std::string mismatches = ScenarioFile("cuda/sim/scenarios/" + GetParam() + ".cu").mismatches();
  EXPECT_TRUE(mismatches.empty()) << mismatches;
}

INSTANTIATE_TEST_SUITE_P(Sim, Scenarios, ::testing::ValuesIn(scenario_files()),
                         [](const auto& file) { return file.param; });

}  // namespace
}  // namespace gridmark::testing
