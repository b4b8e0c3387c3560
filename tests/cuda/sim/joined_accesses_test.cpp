// Which accesses are joined is what `cuobjdump -sass` shows for these kernels, with ptxas 13.0 for sm_90.
#include <gtest/gtest.h>

#include "common/scenarios.h"

namespace gridmark::testing {
namespace {

class JoinedAccesses : public ::testing::Test {
 protected:
  /// Requests, wavefronts, conflicts, and bytes for each thread.
  using Figures = std::array<std::uint64_t, 4>;

  static Figures figures_of(const SharedTraffic& traffic) {
    return {traffic.requests, traffic.wavefronts, traffic.conflicts, traffic.bytes / 32};
  }
  void run(const std::string& scenario, Ptx ptx = Ptx::optimised) {
    const SimulatedRun result = file_.run(scenario, ptx);
    EXPECT_TRUE(result.findings().empty());
    lines_ = result.counters;
  }
  Figures loads(const std::string& text) { return figures_of(lines_[file_.line_with(text)].shared_loads); }
  Figures stores(const std::string& text) { return figures_of(lines_[file_.line_with(text)].shared_stores); }

 private:
  ScenarioFile file_{"cuda/sim/joined_accesses.cu"};
  LineCounters lines_;
};

TEST_F(JoinedAccesses, NeighbouringLoadsCountAsOne) {
  run("all");
  EXPECT_EQ(loads("(Four,"), (Figures{1, 4, 0, 16}));
  EXPECT_EQ(loads("(Broadcast,"), (Figures{1, 2, 0, 16}));
  EXPECT_EQ(loads("(Fixed,"), (Figures{1, 2, 0, 16}));
  EXPECT_EQ(loads("(Three,"), (Figures{1, 4, 0, 12}));
  EXPECT_EQ(loads("(Pairs,"), (Figures{2, 4, 0, 16}));
}

TEST_F(JoinedAccesses, NeedAProofOfAlignment) {
  run("all");
  EXPECT_EQ(loads("(Straddling,"), (Figures{2, 8, 6, 8}));
  EXPECT_EQ(loads("(Unproved,"), (Figures{4, 16, 12, 16}));
}

TEST_F(JoinedAccesses, DoNotPassWhatOrdersMemory) {
  run("all");
  EXPECT_EQ(loads("(Volatile,"), (Figures{4, 16, 12, 16}));
  EXPECT_EQ(loads("(Synced,"), (Figures{2, 8, 4, 16}));
  EXPECT_EQ(loads("(Stored,"), (Figures{2, 8, 4, 16}));
}

TEST_F(JoinedAccesses, StillShowBankConflicts) {
  run("all");
  EXPECT_EQ(loads("(Column,"), (Figures{1, 32, 28, 16}));
  EXPECT_EQ(loads("(Padded,"), (Figures{1, 4, 0, 16}));
}

TEST_F(JoinedAccesses, StoresMustFillTheirWidthAndFollowOneAnother) {
  run("all");
  EXPECT_EQ(stores("(Stores,"), (Figures{1, 4, 0, 16}));
  EXPECT_EQ(stores("(ThreeStores,"), (Figures{2, 8, 5, 12}));
  EXPECT_EQ(stores("(Interleaved,"), (Figures{4, 8, 4, 16}));
}

TEST_F(JoinedAccesses, FollowTheLayoutOfSharedMemory) {
  run("at_byte_8");
  EXPECT_EQ(loads("// after another array"), (Figures{2, 8, 4, 16}));
  run("at_byte_12");
  EXPECT_EQ(loads("// after another array"), (Figures{4, 16, 12, 16}));
  run("at_byte_16");
  EXPECT_EQ(loads("// after another array"), (Figures{1, 4, 0, 16}));
}

TEST_F(JoinedAccesses, ShareTheirCostAmongTheirLinesInEveryRepeat) {
  run("two_lines_in_a_loop");
  EXPECT_EQ(loads("// the first part"), (Figures{10, 160, 140, 80}));
  EXPECT_EQ(loads("// the second part"), (Figures{0, 160, 140, 80}));
}

TEST_F(JoinedAccesses, AreNotMadeInTheDebugBuild) {
  run("at_byte_16", Ptx::debug);
  EXPECT_EQ(loads("// after another array"), (Figures{4, 16, 12, 16}));
}

}  // namespace
}  // namespace gridmark::testing
