// `gridmark run` at sizes of which the simulator runs only a sample.
#include "debug/large_case_test.h"

namespace gridmark::testing {
namespace {

using LargeRun = LargeCaseTest;

TEST_F(LargeRun, SaysWhatTheSampleCovered) {
  const std::string source = indexing_solution("#include <cstdio>\n__global__ void idle(int* p) {\n  *p = 1;\n}",
                                               R"(printf("%d rows\n", rows);)");
  const Ran ran = command("run", source, {"--size", "8000x8000"});
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output,
              AllOf(HasSubstr("8000 rows\n"), HasSubstr(" of 250000 blocks, and found nothing wrong in the"),
                    HasSubstr("not checked: the other blocks"), HasSubstr("which no case ran"),
                    Not(HasSubstr("the result is right"))));
}

TEST_F(LargeRun, TakesTheSampleThatCheckTook) {
  for (const std::string& source : {stray_read(), wrong_in_last_block(), two_launches(false)}) {
    const json result = result_of(source);
    ASSERT_EQ(result["findings"][0]["case"], "big");
    const json sample = result["cases"].back()["sample"];
    for (const std::vector<std::string>& choice :
         {std::vector<std::string>{"--size", "9000x9000"}, {"--case", "big"}}) {
      const Ran ran = command("run", source, choice);
      EXPECT_EQ(ran.code, 1);
      EXPECT_THAT(ran.output, Not(HasSubstr("only the large cases show it")));
      EXPECT_THAT(ran.output, HasSubstr(result["findings"][0]["message"].get<std::string>()));
      EXPECT_THAT(ran.output, HasSubstr("in case big (9000x9000), the simulator ran the host code and " +
                                        sample["blocks_run"].dump() + " of "));
    }
  }
}

TEST_F(LargeRun, TakesTheLargerSampleOfACountedCase) {
  const json plain = result_of(right())["sampled_cases"][0]["sample"]["blocks_run"];
  rubric_ = write("counted.yaml", R"(version: 1
lab: indexing
cases: [{group: small, sizes: [3x5]}, {group: large, name: big, large: true, sizes: [9000x9000]}]
criteria: [{id: waste, kind: technique, points: 10, cases: large, require: {measure: load_waste, full: 2, zero: 3}}]
)");
  const json counted = result_of(right())["sampled_cases"][0]["sample"]["blocks_run"];
  EXPECT_GT(counted, plain);
  for (const char* name : {"run", "trace"})
    EXPECT_THAT(command(name, right(), {"--case", "big"}).output,
                HasSubstr(" " + counted.dump() + " of 316407 blocks"));
}

TEST_F(LargeRun, IsUnjudgedIfTheSampleShowsNothing) {
  const std::string copies_all = indexing_solution(
      "#include <vector>",
      "std::vector<double> all(5000000); cudaMemcpy(all.data(), in, all.size() * 8, cudaMemcpyDeviceToHost);");
  const Ran stopped = command("run", copies_all, {"--case", "big"});
  EXPECT_EQ(stopped.code, 3);
  EXPECT_THAT(stopped.output, AllOf(HasSubstr("could compare no element"), HasSubstr("a copy of this much")));
}

TEST_F(LargeRun, NeedsOneCaseOrSize) {
  EXPECT_THAT(command("run", right(), {}).output, HasSubstr("add --size"));
  EXPECT_THAT(command("run", right(), {"--case", "3x6"}).output, HasSubstr("no case `3x6`"));
  EXPECT_EQ(command("run", right(), {"--case", "big", "--size", "3x5"}).code, 2);
  EXPECT_THAT(command("run", right(), {"--case", "3x5"}).output, HasSubstr("at 3x5, the result is right"));
}

}  // namespace
}  // namespace gridmark::testing
