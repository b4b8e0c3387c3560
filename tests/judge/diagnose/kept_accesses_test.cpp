#include <gtest/gtest.h>

#include "evidence/json.h"
#include "judge/diagnose/across_cases.h"

namespace gridmark {
namespace {

TEST(StoredAccesses, AreOnlyThoseOfTheLastVisibleCountedCase) {
  Rubric rubric;
  Evidence evidence;
  const WarpAccess access{7, "tile", true, false, 16, 8, {{3, 48}}, {"tile[12]"}};
  for (const char* name : {"early", "last", "hidden", "uncounted"}) {
    Case& c = rubric.cases.emplace_back();
    c.name = name;
    c.hidden = c.name == "hidden";
    c.counted = c.name != "uncounted";
    evidence.runs.push_back({.name = name, .accesses = {access}});
  }
  keep_telling_pictures(rubric, evidence);
  const auto stored = nlohmann::json(evidence).get<Evidence>();
  for (const CaseRun& run : stored.runs) {
    EXPECT_EQ(nlohmann::json(run.accesses), nlohmann::json(std::vector<WarpAccess>(run.name == "last" ? 1 : 0, access)))
        << run.name;
  }
}

}  // namespace
}  // namespace gridmark
