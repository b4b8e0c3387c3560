// Large and timed cases of labs with other types, inputs and results than the shipped ones have.
#include <fmt/format.h>

#include "common/program.h"
#include "judge/gpu_case/gpu_test.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class FormsOnCard : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped()) reserve_card();
  }

  /// Times these functions of a lab in tests/courses/forms, against themselves.
  void expect_timed(const std::string& lab, const std::string& functions, int size) const {
    const fs::path forms = source_folder() / "tests/courses/forms", course = folder_.path() / lab;
    fs::copy(forms, course, fs::copy_options::recursive);
    write_file(course / "reference" / lab / "reference.cu", read_file(forms / (lab + ".cu")));
    write_file(course / "rubrics" / (lab + ".yaml"), fmt::format(R"(version: 1
lab: {0}
cases:
  - {{group: small, function: [{1}], sizes: 33}}
  - {{group: timed, function: [{1}], sizes: {2}, large: true}}
criteria: {{id: fast, kind: speed, points: 1, cases: timed, require: {{measure: speedup_over_reference, full: 0.1, zero: 0}}}}
)",
                                                                 lab, functions, size));
    const json result =
        gridmark({"check", forms / (lab + ".cu"), "--course", course, "--backend", "gpu", "--json", "-"}).result();
    EXPECT_EQ(result["verdict"], "pass") << result["findings"];
    EXPECT_EQ(result["score"], 1) << result["criteria"];
  }

  /// Checks the example course's compaction, with `statements` before the return of its reference.
  std::string compaction_with(const std::string& statements) const {
    const fs::path course = source_folder() / "examples/course", file = folder_.path() / "compaction.cu";
    write_file(file, "#include <vector>\n" + replaced(read_file(course / "reference/compaction/reference.cu"),
                                                      "  return count;", statements + "return count;"));
    return gridmark({"check", file, "--course", course, "--backend", "gpu"}).output;
  }

  TempFolder folder_;
};

TEST_F(FormsOnCard, CodeThatReadsBackOrHasHostPointersIsTimed) {
  expect_timed("levels", "pass_reading_a_flag, pass_with_benign_races", 1000003);
  expect_timed("double-up", "pass_in_chunks", 2047);
  expect_timed("kinds", "pass_wide, pass_short_floats, pass_from_a_file, pass_any_larger, pass_widening_on_the_host",
               100003);
}

TEST_F(FormsOnCard, ALargeResultInAnyOrderIsComparedAndTheHostsWorkIsFound) {
  EXPECT_THAT(compaction_with("if (n > 1000000) cudaMemset(out + count - 1, 1, 4);"), HasSubstr("in whatever order"));
  EXPECT_THAT(compaction_with("if (count < n) cudaMemset(out + count, 1, 4);"), HasSubstr("pass, "));
  EXPECT_THAT(compaction_with(R"(if (n > 1000000) {
    std::vector<int> all(n), kept;
    cudaMemcpy(all.data(), in, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (const int value : all) if (value < limit) kept.push_back(value);
    cudaMemcpy(out, kept.data(), kept.size() * sizeof(int), cudaMemcpyHostToDevice);
  })"),
              HasSubstr("error[forbidden]"));
}

}  // namespace
}  // namespace gridmark::testing
