#include "cli/class_test.h"
#include "course/intake/file_tree.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

using Autograder = ClassTest;

TEST_F(Autograder, ResultsAreWrittenEvenWhenGradingFails) {
  const Ran ran = check(place("indexing.cu"), {"--gradescope", place("results.json"), "--junit", place("junit.xml")});
  EXPECT_EQ(ran.code, 2);
  const json results = json::parse(read_file(place("results.json")));
  EXPECT_FALSE(results.contains("score"));
  EXPECT_THAT(results["output"].get<std::string>(), HasSubstr("does not exist"));
  EXPECT_THAT(read_file(place("junit.xml")), HasSubstr("tests=\"1\" failures=\"0\" errors=\"1\""));
}

TEST_F(Autograder, GradescopeSaysFirstThatAScoreIsOnlyPartOfTheGrade) {
  const auto results_of = [&](const std::string& text) {
    check(write("indexing.cu", text), {"--rubric", rubric_, "--gradescope", place("results.json")});
    return json::parse(read_file(place("results.json")));
  };
  const json partly = results_of(partly_unsupported());
  EXPECT_THAT(partly["output"].get<std::string>(), ::testing::StartsWith("PARTLY GRADED. Cases worth 5 points"));
  EXPECT_EQ(partly["extra_data"]["unjudged_points"], 5);
  EXPECT_THAT(results_of(half_right())["output"].get<std::string>(), Not(HasSubstr("PARTLY GRADED")));
}

TEST_F(Autograder, JunitHasATestForEachCase) {
  check(write("indexing.cu", half_right()), {"--rubric", rubric_, "--junit", place("junit.xml")});
  const std::string xml = read_file(place("junit.xml"));
  EXPECT_THAT(xml, HasSubstr("tests=\"3\" failures=\"1\" errors=\"0\""));
  EXPECT_THAT(xml, HasSubstr("<testcase name=\"33x17\" classname=\"indexing\"><failure message=\"wrong-result"));
}

TEST_F(Autograder, TheGradescopeZipGradesByItselfAndHoldsNoSolution) {
  ASSERT_EQ(gridmark({"gradescope", "--rubric", rubric_, "--out", place("a.zip")}).code, 0);
  visit_tree(place("a.zip"), [&](const TreeEntry& entry) {
    EXPECT_THAT(entry.path.stem().string(), Not(::testing::AnyOf("baseline", "reference", "tuned"))) << entry.path;
    fs::permissions(write("autograder/source/" + entry.path.string(), entry.read(entry.bytes)), fs::perms::owner_all);
  });
  fs::copy(place("autograder/source/run_autograder"), place("autograder"));
  EXPECT_THAT(read_file(place("autograder/run_autograder")), HasSubstr("--jobs 1"));
  const Ran set_up = run_command({.arguments = {place("autograder/source/setup.sh")}});
  EXPECT_EQ(set_up.code, 0) << set_up.output;
  // Students hand in the whole handout, which has the stub in it.
  ASSERT_EQ(gridmark({"handout", "--lab", "indexing", "--out", place("autograder/submission/lab")}).code, 0);
  fs::remove(place("autograder/submission/lab/indexing.cu"));
  write("autograder/submission/lab/Indexing.cu", half_right());
  const Completed run = run_to_end({.arguments = {place("autograder/run_autograder")}}, std::chrono::minutes(10));
  ASSERT_TRUE(run.status.ok()) << run.output;
  const json results = json::parse(read_file(place("autograder/results/results.json")));
  EXPECT_EQ(results["score"], 5) << results;
  EXPECT_EQ(results["output_format"], "text");
  EXPECT_EQ(results["tests"][0]["max_score"], 10);
}

}  // namespace
}  // namespace gridmark::testing
