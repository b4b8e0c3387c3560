#include "debug/trace/matrices.h"

#include <gmock/gmock.h>

namespace gridmark {
namespace {

Array doubles_of(const std::vector<double>& values) { return Array::of(ElementType::float64, values); }

TEST(Matrices, PutTheExpectedResultBesideTheActualOneSliceBySlice) {
  using enum ElementState;
  const ArrayOutcome result{"out",
                            {2, 1, 2},
                            {},
                            doubles_of({1, 0.5, 3, 4}),
                            doubles_of({1, 0.500001, 0, 4}),
                            {right, wrong, unwritten, right}};
  EXPECT_EQ(matrices_text({{"in", {3}, doubles_of({7, -8, 2112.75})}, result}, false), R"(in (3), an input:
     [0]      [1]      [2]
       7       -8  2112.75

out (2 by 1 by 2), a result; * marks a wrong element, and ? one that has no value:
         expected            |  actual
              [0]       [1]  |       [0]       [1]
  [0][0]        1       0.5  |         1  0.500001*

  [1][0]        3         4  |         ?*        4

)");
}

TEST(Matrices, NameAnArrayThatIsTooLarge) {
  EXPECT_EQ(matrices_text({{"a", {2, 21}, Array(ElementType::int8, 42)}}, false),
            "a (2 by 21), an input, is too large to show\n\n");
}

}  // namespace
}  // namespace gridmark
