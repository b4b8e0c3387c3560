#include "lab/case_values.h"

#include <gmock/gmock.h>

#include "common/places.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Case case_of(const std::string& id, const std::string& size, int steps = 0,
             const std::vector<std::string>& settings = {}) {
  const Lab lab = load_lab(source_folder() / "labs" / id);
  return single_case(lab, load_rubric(source_folder() / "rubrics" / (id + ".yaml"), lab), size, steps, settings);
}

std::string refusal(const std::string& id, const std::string& size, int steps = 0,
                    const std::vector<std::string>& settings = {}) {
  try {
    return "accepted " + case_of(id, size, steps, settings).name;
  } catch (const SetupError& error) {
    return error.what();
  }
}

TEST(SingleCase, TakesWhatIsGivenAndDefaultsForTheRest) {
  EXPECT_THAT(case_of("heat-global", "33x17").values, ElementsAre(0, 0, 33, 17, 1, 0.19));
  const Case c = case_of("heat-global", "33x17", 5, {"r=0.1"});
  EXPECT_EQ(c.name, "33x17,steps=5");
  EXPECT_THAT(c.sim_values, ElementsAre(0, 0, 33, 17, 5, 0.1));
  EXPECT_FALSE(c.large);
  EXPECT_TRUE(case_of("matmul", "1000x1000x1000").large);
}

TEST(SingleCase, NamesEachMistake) {
  EXPECT_THAT(refusal("matmul", "33x17"), HasSubstr("write m x n x k"));
  EXPECT_THAT(refusal("heat-global", "2x17"), HasSubstr("nx is 2 in `2x17`, but must be at least 3"));
  EXPECT_THAT(refusal("matmul", "3x3x3", 2), HasSubstr("takes no steps"));
  EXPECT_THAT(refusal("matmul", "3x3x3", 0, {"r=1"}), HasSubstr("no numbers to set"));
  EXPECT_THAT(refusal("wave", "9", 0, {"dx2in=1"}), HasSubstr("did you mean `dx2inv`"));
  EXPECT_THAT(refusal("wave", "9", 0, {"dt"}), HasSubstr("NAME=VALUE"));
  EXPECT_THAT(refusal("wave", "9", 0, {"dt=nan"}), HasSubstr("must be a number"));
  EXPECT_THAT(refusal("wave", "9", 0, {"steps=1.5"}), HasSubstr("whole number"));
  EXPECT_THAT(refusal("wave", "9", 2, {"steps=3"}), HasSubstr("given twice"));
}

TEST(SingleCase, RefusesWhatNoGpuCouldRun) {
  EXPECT_THAT(refusal("wave", "99999999999"), HasSubstr("does not fit in an int"));
  EXPECT_THAT(refusal("transpose", "100000x100000"), HasSubstr("2^31 elements"));
  EXPECT_THAT(refusal("transpose", "40000x40000"), HasSubstr("the rubric allows 4096 MB"));
  EXPECT_THAT(refusal("wave", "10000000", 1000000000), HasSubstr("too much work even for a GPU"));
}

}  // namespace
}  // namespace gridmark::testing
