#include <gtest/gtest.h>

#include "course/gradebook/final_grade.h"

namespace gridmark {
namespace {

std::optional<double> eighty_with(const std::string& points) {
  const std::vector adjustments{make_adjustment("s", "lab", Action::points, points, "why")};
  return final_grade(RawGrade{Verdict::pass, 80, 100}, {}, adjustments, 100).score;
}

TEST(Deductions, StopAtZero) {
  EXPECT_EQ(eighty_with("-30"), 50);
  EXPECT_EQ(eighty_with("-90"), 0);
}

}  // namespace
}  // namespace gridmark
