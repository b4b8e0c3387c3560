#include "profile/estimate.h"

#include <gmock/gmock.h>

#include "example_kernels.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

TEST(Cards, AreFoundByTheirDriversNames) {
  const auto id_of = [](const char* name) { return model_of_card(name) == nullptr ? "none" : model_of_card(name)->id; };
  EXPECT_EQ(id_of("NVIDIA H100 80GB HBM3"), "h100");
  EXPECT_EQ(id_of("NVIDIA H100 PCIe"), "h100-pcie");
  EXPECT_EQ(id_of("Tesla T4"), "t4");
  EXPECT_EQ(id_of("NVIDIA A100-SXM4-40GB"), "a100");
  EXPECT_EQ(id_of("NVIDIA GeForce RTX 4090"), "rtx4090");
  for (const char* other : {"NVIDIA T400", "NVIDIA RTX A4000", "NVIDIA L40", "NVIDIA GeForce RTX 4090 Laptop GPU", ""})
    EXPECT_EQ(id_of(other), "none") << other;
}

TEST(Cards, AreNamedInAnySpellingOrRefused) {
  EXPECT_EQ(card_model("RTX 3060").id, "rtx3060");
  EXPECT_THAT([] { card_model("b9000"); }, ::testing::ThrowsMessage<SetupError>(::testing::HasSubstr("t4, v100")));
}

TEST(Occupancy, NamesWhatLimitsIt) {
  const auto occupancy = [](std::uint32_t threads, std::uint32_t registers, std::uint32_t shared, const char* card) {
    const Occupancy found =
        occupancy_of({.block = {threads, 1, 1}, .registers = registers, .shared_bytes = shared}, card_model(card));
    return std::tuple(found.blocks, found.limit, found.share);
  };
  using enum OccupancyLimit;
  EXPECT_EQ(occupancy(256, 32, 0, "h100"), std::tuple(8, threads, 1.0));
  EXPECT_EQ(occupancy(32, 32, 0, "h100"), std::tuple(32, blocks, 0.5));
  EXPECT_EQ(occupancy(256, 128, 0, "h100"), std::tuple(2, registers, 0.25));
  EXPECT_EQ(occupancy(256, 32, 32768, "t4"), std::tuple(2, shared_memory, 0.5));
  EXPECT_EQ(occupancy(256, 32, 100000, "t4"), std::tuple(0, shared_memory, 0.0));
}

TEST(Estimate, OfACopyIsALittleAboveTheTimeOfItsBytesOnEveryCard) {
  const KernelProfile copy = copy_kernel();
  for (const CardModel& card : card_models()) {
    const double floor_ms = copy.array_bytes / card.dram_gb_s / 1e6, ms = estimate_kernel(copy, card).ms;
    EXPECT_GT(ms, floor_ms) << card.id;
    EXPECT_LT(ms, 2.2 * floor_ms) << card.id;
  }
  EXPECT_EQ(estimate_kernel(copy, card_model("t4")).bound, Bound::dram);
}

TEST(Estimate, NamesTheBound) {
  const auto bound_of = [](const KernelProfile& kernel) { return estimate_kernel(kernel, default_card_model()).bound; };
  EXPECT_EQ(bound_of(strided_kernel()), Bound::l2);
  EXPECT_EQ(bound_of(in_blocks(copy_kernel(), 1)), Bound::few_blocks);
  EXPECT_EQ(bound_of(in_blocks(copy_kernel(), 132)), Bound::latency);
  EXPECT_EQ(bound_of(copy_kernel(1U << 26, 32)), Bound::block_starts);
  EXPECT_EQ(bound_of(copy_kernel(1024)), Bound::launches);
  EXPECT_EQ(estimate_time({{copy_kernel(1024)}, {.count = 1, .copied_bytes = 1e9}}, default_card_model()).bound,
            Bound::copies);
}

TEST(Estimate, SharesAllOfTheTimeAmongTheLines) {
  KernelProfile kernel = strided_kernel();
  kernel.lines[2].instructions = kernel.lines[kCopyLine].instructions;
  const std::map<int, double> shares = line_shares(kernel, default_card_model());
  EXPECT_NEAR(shares.at(kKernelLine) + shares.at(2) + shares.at(kCopyLine), 1, 1e-9);
  EXPECT_GT(shares.at(kCopyLine), 0.9);
}

}  // namespace
}  // namespace gridmark::testing
