#include "report/access_pictures.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace gridmark {
namespace {

/// The picture of a whole warp whose lane `i` is at `start + i * stride`.
View picture_of(WarpAccess access, std::uint32_t stride, std::uint32_t start = 0) {
  access.line = 1;
  access.elements = {"a[0]", stride == 0 ? "a[0]" : "a[9]"};
  for (std::uint32_t lane = 0; lane < 32; ++lane) access.lanes.push_back({lane, start + lane * stride});
  return accesses_view(std::vector{access}, {"a.cu", "  x = a[i];\n"}).at(0);
}

std::ptrdiff_t boxes_in(const View& path) { return std::ranges::count(path.get<std::string>(), 'z'); }

TEST(AccessPicture, DrawsEachSectorThatMoves) {
  const View column = picture_of({}, 4096);
  EXPECT_EQ(column["rating"], "not coalesced");
  EXPECT_EQ(column["cost"], "32 sectors: 1,024 bytes move, and 128 of them are used.");
  EXPECT_EQ(column["pattern"], "Lane 0 reads a[0], and lane 1 reads a[9].");
  EXPECT_EQ(boxes_in(column["empty"]), 32);
  EXPECT_EQ(column["code"], "x = a[i];");
}

TEST(AccessPicture, DoesNotBlameARowThatStartsInsideASectorOrABroadcast) {
  const View row = picture_of({}, 4, 28), broadcast = picture_of({}, 0);
  EXPECT_EQ(boxes_in(row["empty"]), 5);
  EXPECT_EQ(row["rating"], "coalesced");
  EXPECT_EQ(broadcast["rating"], "coalesced");
  EXPECT_EQ(broadcast["pattern"], "Each of 32 lanes reads a[0].");
}

TEST(AccessPicture, DoesNotBlameAWarpThatLiesAlongTwoRows) {
  WarpAccess access{.line = 1};
  for (std::uint32_t lane = 0; lane < 32; ++lane) access.lanes.push_back({lane, 28 + lane / 16 * 4096 + lane % 16 * 4});
  const View view = accesses_view(std::vector{access}, {"a.cu", "x;\n"}).at(0);
  EXPECT_EQ(boxes_in(view["empty"]), 6);
  EXPECT_EQ(view["rating"], "coalesced");
  EXPECT_EQ(picture_of({}, 8)["rating"], "partly coalesced");
}

TEST(AccessPicture, DoesNotPraiseAtomicsOnOneAddress) {
  EXPECT_EQ(picture_of({.is_shared = true, .is_atomic = true}, 0)["rating"], "32 atomics on one address");
  EXPECT_EQ(picture_of({.is_atomic = true}, 4)["rating"], "coalesced");
}

TEST(AccessPicture, StacksTheWordsOfOneBank) {
  const View column = picture_of({.is_shared = true}, 128), padded = picture_of({.is_shared = true}, 132);
  EXPECT_EQ(column["rating"], "32-way bank conflict");
  EXPECT_EQ(column["cost"], "32 passes, where 1 would do.");
  EXPECT_EQ(boxes_in(column["wasted"]), 31);
  EXPECT_EQ(padded["rating"], "no bank conflict");
  EXPECT_EQ(boxes_in(padded["wasted"]), 0);
}

TEST(AccessPicture, SeesNoConflictInASharedWordOrInThePassesOfWideLanes) {
  EXPECT_EQ(picture_of({.is_shared = true}, 0)["cost"], "1 pass.");
  const View vectors = picture_of({.is_shared = true, .width = 16, .phase_lanes = 8}, 16);
  EXPECT_EQ(vectors["rating"], "no bank conflict");
  EXPECT_EQ(vectors["cost"], "4 passes, as each lane wants 16 bytes.");
}

TEST(AccessPicture, IsLeftOutIfItsLineIsNotInTheSource) {
  EXPECT_TRUE(accesses_view(std::vector{WarpAccess{.line = 9, .lanes = {{0, 0}}}}, {"a.cu", "x;\n"}).empty());
}

}  // namespace
}  // namespace gridmark
