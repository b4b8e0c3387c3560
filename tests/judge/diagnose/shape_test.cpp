#include "judge/diagnose/shape.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "judge/diagnose/drawing.h"
#include "lab/random_values.h"

namespace gridmark {
namespace {

constexpr int kRows = 37, kColumns = 51, kTile = 16;

/// A right result of 37 x 51, written by a grid of 4 x 3 blocks of 16 x 16 threads, for each test to spoil.
class ShapeTest : public ::testing::Test {
 protected:
  ShapeTest() {
    for (int i = 0; i < kRows * kColumns; ++i) {
      expected_.push_back(random_double(1, i));
      view_.writers.push_back({1, static_cast<std::uint32_t>(i / kColumns / kTile * 4 + i % kColumns / kTile), 7});
    }
    view_.actual = expected_;
    view_.expected = expected_;
    view_.untouched.resize(expected_.size());
  }

  using Where = std::function<bool(int row, int column)>;
  static bool everywhere(int /*row*/, int /*column*/) { return true; }
  static bool on_border(int row, int column) { return row % (kRows - 1) == 0 || column % (kColumns - 1) == 0; }

  void spoil(const Where& where, const std::function<double(int i)>& value) {
    for (int i = 0; i < kRows * kColumns; ++i) {
      if (where(i / kColumns, i % kColumns)) view_.actual[i] = value(i);
    }
  }
  void spoil(const Where& where) {
    spoil(where, [](int i) { return 2 + random_double(2, i); });
  }
  void leave_out(const Where& where) {
    spoil(where, [&](int i) {
      view_.untouched[i] = true;
      view_.writers[i] = {};
      return NAN;
    });
  }
  void fix_border() {
    for (int i = 0; i < kRows * kColumns; ++i)
      starting_.push_back(on_border(i / kColumns, i % kColumns) ? expected_[i] : 9);
    view_.starting = starting_;
  }
  Shape shape(const AdjacentSteps& adjacent = {}) const { return shape_of(view_, adjacent); }

  std::vector<double> expected_, starting_;
  ResultView view_{.name = "out",
                   .rank = 2,
                   .extents = {1, kRows, kColumns},
                   .tolerance = 1e-9,
                   .launches = {{{4, 3, 1}, {16, 16, 1}}}};
};

TEST_F(ShapeTest, CountsTheColumnsThatARoundedGridLeavesOut) {
  view_.launches[0].grid = {3, 3, 1};
  for (Writer& writer : view_.writers) writer.block -= writer.block / 4;
  leave_out([](int /*row*/, int column) { return column >= 48; });
  EXPECT_EQ(shape().symptom, Symptom::grid_rounded_down);
  EXPECT_EQ(shape().description,
            "the last 3 columns of out were never written (the grid is 3 x 3 blocks of 16 x 16 threads)");
}

TEST_F(ShapeTest, BlamesTheGuardWhenTheGridReachesTheEnd) {
  leave_out([](int /*row*/, int column) { return column == kColumns - 1; });
  EXPECT_EQ(shape().symptom, Symptom::guard_too_tight);
}

TEST_F(ShapeTest, SeesAFirstRowLeftOut) {
  leave_out([](int row, int /*column*/) { return row == 0; });
  EXPECT_EQ(shape().description, "the first row of out was never written");
}

TEST_F(ShapeTest, SeesGaps) {
  leave_out([](int /*row*/, int column) { return column % 16 == 15; });
  EXPECT_EQ(shape().symptom, Symptom::gaps_unwritten);
}

TEST_F(ShapeTest, SeesSeams) {
  spoil([](int row, int column) { return column == 31 || row == 16; });
  EXPECT_EQ(shape().symptom, Symptom::on_seams);
}

TEST_F(ShapeTest, SeesPartialTiles) {
  spoil([](int row, int /*column*/) { return row >= 32; });
  EXPECT_EQ(shape().symptom, Symptom::in_last_tiles);
}

TEST_F(ShapeTest, SeesAChangedBorder) {
  fix_border();
  spoil(on_border);
  EXPECT_EQ(shape().symptom, Symptom::border_changed);
}

TEST_F(ShapeTest, SeesErrorsBesideTheBorder) {
  fix_border();
  spoil([](int row, int column) { return row == 1 && !on_border(row, column); });
  EXPECT_EQ(shape().description, "out is wrong only next to its border");
}

TEST_F(ShapeTest, SeesATransposedRectangle) {
  spoil(everywhere, [&](int i) { return expected_[i % kRows * kColumns + i / kRows]; });
  EXPECT_EQ(shape().symptom, Symptom::transposed);
}

TEST_F(ShapeTest, SeesAShiftAndItsDirection) {
  spoil([](int row, int /*column*/) { return row > 0; }, [&](int i) { return expected_[i - kColumns]; });
  EXPECT_EQ(shape().description, "out holds the right values, one row too late");
  spoil(everywhere, [&](int i) { return expected_[(i + 1) % expected_.size()]; });
  EXPECT_EQ(shape().description, "out holds the right values, one column too early");
}

TEST_F(ShapeTest, SeesAFactor) {
  spoil(everywhere, [&](int i) { return -0.25 * expected_[i]; });
  EXPECT_EQ(shape().description, "every wrong value in out is -0.25 times the right one");
}

TEST_F(ShapeTest, SeesAStepTooFewOrTooMany) {
  spoil(everywhere);
  EXPECT_EQ(shape({view_.actual, starting_}).symptom, Symptom::steps_behind);
  EXPECT_EQ(shape({expected_, view_.actual}).symptom, Symptom::steps_ahead);
}

TEST_F(ShapeTest, TellsRoundingFromLogic) {
  spoil(everywhere, [&](int i) { return static_cast<float>(expected_[i]); });
  EXPECT_EQ(shape().symptom, Symptom::rounding);
  spoil(everywhere);
  EXPECT_EQ(shape().symptom, Symptom::everywhere);
}

TEST_F(ShapeTest, ReadsNoPatternIntoOneErrorThatHappensToLieOnASeam) {
  spoil([](int row, int column) { return row == 5 && column == 16; });
  EXPECT_EQ(shape().symptom, Symptom::scattered);
}

TEST_F(ShapeTest, DrawsSeamsErrorsAndWhatWasNeverWritten) {
  spoil([](int row, int column) { return row == 0 && column == 2; });
  leave_out([](int row, int column) { return row == 0 && column == 3; });
  const Picture picture = draw(view_).at(0);
  EXPECT_EQ(picture.width * picture.height, kRows * kColumns);
  EXPECT_THAT(std::vector(picture.errors.bytes.begin(), picture.errors.bytes.begin() + 5),
              ::testing::ElementsAre(0, 0, Picture::kTopLevel, Picture::kUnwritten, 0));
  EXPECT_EQ(picture.seams.bytes[15], 0);
  EXPECT_EQ(picture.seams.bytes[16], Picture::kLeftSeam);
  EXPECT_EQ(picture.seams.bytes[kTile * kColumns + 16], Picture::kLeftSeam | Picture::kTopSeam);
}

TEST_F(ShapeTest, KeepsALoneErrorWhenAPictureIsReduced) {
  view_.rank = 1;
  view_.extents = {1, 1, std::ssize(expected_)};
  view_.actual[1001] = 5;
  const Picture picture = draw(view_).at(0);
  ASSERT_EQ(picture.cell_width, 4);
  EXPECT_EQ(picture.errors.bytes[250], Picture::kTopLevel);
}

}  // namespace
}  // namespace gridmark
