#include "profile/advice.h"

#include <gmock/gmock.h>

#include "example_kernels.h"
#include "report/profile_report.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Profile profile_of(const KernelProfile& kernel, const char* card = "h100") {
  return {"lab", "case", {{kernel}}, card_model(card), 9};
}

std::string closing_for(const KernelProfile& kernel, const char* card = "h100") {
  return closing_advice(profile_of(kernel, card), "a.cu", {"a.cu", "kernel\n\n  copy;\n"});
}

TEST(Advice, IsNotGivenForAGoodKernelOrATinyOne) {
  EXPECT_TRUE(profile_of(copy_kernel()).advice.empty());
  EXPECT_TRUE(profile_of(copy_kernel(1024)).advice.empty());
  EXPECT_THAT(closing_for(copy_kernel()), ::testing::StartsWith("speed: "));
}

TEST(Advice, NamesTheLineAndWhatWasCounted) {
  EXPECT_THAT(
      closing_for(strided_kernel()),
      HasSubstr("a.cu:3:1: advice[coalescing]: uncoalesced stores: a warp touches 32 sectors of 32 bytes where 4"));
  EXPECT_THAT(closing_for(in_blocks(copy_kernel(), 1), "t4"), HasSubstr("only 1 block, so it uses 1 of the T4's 40"));
  EXPECT_THAT(closing_for(copy_kernel(1U << 26, 8)), HasSubstr("only 8 threads, which leave 75%"));
}

TEST(Advice, IsNotGivenForWasteThatHoldsNothingUp) {
  KernelProfile kernel = copy_kernel();
  kernel.lines[2] = {.shared_requests = 100, .shared_passes = 3200, .bank_conflicts = 3100};
  EXPECT_TRUE(profile_of(kernel).advice.empty());
}

TEST(Advice, ComesCostliestFirst) {
  KernelProfile kernel = strided_kernel();
  kernel.lines[2] = {.shared_requests = 2e7, .shared_passes = 64e7, .bank_conflicts = 62e7};
  EXPECT_EQ(profile_of(kernel).advice.at(0).topic, Topic::bank_conflicts);
  kernel.lines[2].add(LineWork(kernel.lines[2]), -0.7);
  EXPECT_EQ(profile_of(kernel).advice.at(0).topic, Topic::coalescing);
}

TEST(Advice, OnAGatherIsListedButNotGivenUnasked) {
  KernelProfile kernel = strided_kernel();
  kernel.lines[kCopyLine].indirect_sectors = kernel.lines[kCopyLine].stores.sectors;
  EXPECT_THAT(profile_of(kernel).advice.at(0).help, HasSubstr("loaded data"));
  EXPECT_THAT(closing_for(kernel), Not(HasSubstr("advice")));
}

TEST(ProfileReports, MarkACardThatWasNotChecked) {
  EXPECT_THAT(closing_for(copy_kernel(), "t4"), HasSubstr("not checked on this card"));
  EXPECT_THAT(closing_for(copy_kernel(), "h200"), Not(HasSubstr("not checked")));
}

TEST(ProfileReports, PutTheMeasuredTimeBesideTheEstimate) {
  Profile profile = profile_of(copy_kernel());
  profile.measured = {"Card A", TimeSample{1234.5}};
  EXPECT_THAT(profile_text(profile, "a.cu", {}), ::testing::EndsWith("measured:  1,230 ms on the Card A\n"));
  EXPECT_EQ(nlohmann::json::parse(profile_json(profile, {}))["measured"]["ms"], 1234.5);
}

TEST(ProfileReports, KeepTheUsersTextAsText) {
  KernelProfile kernel = in_blocks(strided_kernel(), 1);
  kernel.name = "k<script>";
  const Source source{"a.cu", "\x1b[2J<script>\n\n<script>\n"};
  EXPECT_THAT(profile_page(profile_of(kernel), "<script>", source),
              ::testing::AllOf(HasSubstr("k&lt;script&gt;"), Not(HasSubstr("<script>"))));
  EXPECT_THAT(profile_text(profile_of(kernel), "a.cu", source), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace gridmark::testing
