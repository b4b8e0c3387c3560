#include "debug/large_case_test.h"

namespace gridmark::testing {
namespace {

using LargeRepro = LargeCaseTest;

TEST_F(LargeRepro, ShrinksAHiddenCaseOfARunUntilItRunsWhole) {
  hand_in("s1", stray_read());
  grade({"--course-seed", "secret"});
  const Ran ran = repro("s1");
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output, AllOf(HasSubstr("came back, in a sample of case big"), HasSubstr("show it is 4097x1 "),
                                HasSubstr("where: launch 1, block 16, thread 0\n")));
  EXPECT_THAT(gridmark({"trace", bug_}).output, HasSubstr("FAULT: reads in[4097][0]"));
}

TEST_F(LargeRepro, ExportsASizeThatIsStillSampled) {
  const Ran ran = repro_result(result_of(two_launches(false)), place("indexing.cu"));
  EXPECT_THAT(ran.output, AllOf(HasSubstr(", in a sample of its blocks"), HasSubstr("where: launch 2, block ")));
  const json settings = exported()["cases"][0]["settings"];
  EXPECT_LT(settings["rows"].get<int>() * settings["cols"].get<int>(), 2010000);
  EXPECT_THAT(gridmark({"trace", bug_}).output, AllOf(HasSubstr("what the others would have written is unknown"),
                                                      HasSubstr("launch 2: second"), HasSubstr("FAULT: ")));
}

TEST_F(LargeRepro, NamesTheThreadThatStoresAWrongResult) {
  const Ran ran = repro_result(result_of(wrong_in_last_block()), place("indexing.cu"));
  EXPECT_THAT(ran.output, HasSubstr("where: launch 1, block 32, thread 0, at out[8192][0]\n"));
  EXPECT_EQ(exported_case(), "8193x1");
}

TEST_F(LargeRepro, ShrinksAnEndlessLoopAndTracesIt) {
  const std::string source = indexing_solution(
      "__global__ void spin(double* out, int step) {\n  for (int i = 0; i < 8; i += step) out[0] = i * 0.5;\n}",
      "if (rows > 64) spin<<<1, 1>>>(out, 64 / rows);");
  const Ran ran = repro_result(result_of(source), place("indexing.cu"));
  EXPECT_THAT(ran.output, HasSubstr("show it is 65x1 "));
  EXPECT_EQ(exported()["findings"][0]["kind"], "timeout");
  EXPECT_EQ(exported()["findings"][0]["line"], 2);
  const Ran traced = gridmark({"trace", bug_});
  EXPECT_THAT(traced.output, HasSubstr("error[timeout]"));
  EXPECT_LT(traced.output.size(), 20000);
}

TEST_F(LargeRepro, FollowsAWarningOfASampleThatPassed) {
  const std::string source = indexing_solution("", "double* lost; if (rows > 64) cudaMalloc(&lost, 8);");
  const Ran ran = repro_result(result_of(source), place("indexing.cu"));
  EXPECT_THAT(ran.output, AllOf(HasSubstr("it came back, in a sample of case big"), HasSubstr("show it is 65x1 ")));
  EXPECT_THAT(readme(), AllOf(HasSubstr("--leak-check full"), Not(HasSubstr("The limit is the rubric's"))));
}

TEST_F(LargeRepro, TriesInTheSampleWhatOnlyAGpuRan) {
  json result = result_of(stray_read());
  result["cases"].back() = {
      {"name", "big"}, {"status", "fail"}, {"gpu", "wrong"}, {"settings", {{"rows", 9000}, {"cols", 9000}}}};
  result["findings"] = json::array({{{"kind", "crash"}, {"severity", "error"}, {"case", "big"}, {"message", "lost"}}});
  result.erase("sampled_cases");
  EXPECT_THAT(repro_result(result, place("indexing.cu")).output,
              AllOf(HasSubstr("a sample of its blocks shows another error"), HasSubstr("error[out-of-bounds]")));
  EXPECT_EQ(exported_case(), "4097x1");
}

}  // namespace
}  // namespace gridmark::testing
