#include <gmock/gmock.h>

#include "common/places.h"
#include "common/toolkit.h"
#include "lab/case_values.h"
#include "lab/comparison.h"
#include "lab/course_seed.h"
#include "lab/lab_build.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;

class LabFile : public ::testing::Test {
 protected:
  /// A lab of the array x, the size n, and `more` arguments after them.
  Lab lab_with(const std::string& keys_of_x, const std::string& more = "", const std::string& keys = "") const {
    write_file(lab_folder_ / "lab.yaml", "version: 1\ntitle: t\nfunction: f\nsize: [n]\narguments:\n  - {name: x, " +
                                             keys_of_x + "}\n  - {name: n, type: int}\n" +
                                             (more.empty() ? "" : "  - {" + more + "}\n") + keys);
    return load_lab(lab_folder_);
  }
  Rubric rubric_with(const Lab& lab, const std::string& group) const {
    write_file(folder_.path() / "rubric.yaml", "{version: 1, lab: own, cases: {group: g, " + group +
                                                   "}, criteria: {id: r, kind: correctness, points: 1}}");
    return load_rubric(folder_.path() / "rubric.yaml", lab);
  }
  static std::string refusal_of(const std::function<void()>& work) {
    try {
      work();
    } catch (const SetupError& error) {
      return error.what();
    }
    return "nothing";
  }

  TempFolder folder_;
  fs::path lab_folder_ = folder_.path() / "labs/own";
};

TEST_F(LabFile, ShapesAreExpressions) {
  const Lab lab = lab_with(R"y(type: half, role: inout, shape: [n + 1, 2 * -(1 - m) % 7, "max(n / 4, min(m, 3))"])y",
                           "name: m, type: size_t, value: n - 2 - 1", "returns: unsigned");
  EXPECT_THAT(extents_of(lab.functions[0].arguments[0], {0, 18, 0, 0}), ::testing::ElementsAre(19, 0, 4));
  EXPECT_THAT(extents_of(lab.functions[0].arguments[0], {0, 9, 0, 0}), ::testing::ElementsAre(10, 3, 3));
  EXPECT_EQ(lab.functions[0].signature(), "unsigned f(__half* x, int n, size_t m)");
  EXPECT_THAT(refusal_of([&] { rubric_with(lab, "sizes: 18"); }), HasSubstr("at `18`, x would have an extent below 1"));
}

TEST_F(LabFile, EachMistakeNamesItsLineAndCause) {
  const std::string array = "type: int, role: inout, shape: [n]";
  const std::vector<std::array<std::string, 3>> mistakes{
      {"type: flaot, role: inout, shape: [n]", "", "lab.yaml:6: `type` cannot be `flaot`; did you mean `float`?"},
      {"type: int, role: inout, shape: [n +]", "", "lab.yaml:6: in `n +`, a number or a name is missing"},
      {"type: int, role: inout, shape: [rows]", "", "`rows` is not an integer argument"},
      {"type: int, role: inout, shape: [max(n, 2)]", "", "an expression with a comma needs quotes"},
      {"type: int, shape: [n]", "", "only an array has `shape`"},
      {"type: int, role: input, shape: [n]", "", "no argument is an `output`"},
      {"type: int, role: output, shape: [n], values: generated", "", "only an `input` or `inout` array has `values`"},
      {array + ", values: sorted", "", "write `generated`, or keys as in"},
      {array + ", values: {range: [1]}", "", "a range is two numbers"},
      {array + ", values: {share: 0.5}", "", "only `distribution: skewed`"},
      {array + ", values: {file: ../../secret}", "", "stays within the lab's folder"},
      {array + ", count: n", "", "a count is an integer result"},
      {array, "name: h, type: half", "lab.yaml:8: only an array can have this type"},
      {array, "name: m, type: int, value: m + 1", "must come earlier"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(refusal_of([&] { lab_with(mistake[0], mistake[1]); }), HasSubstr(mistake[2])) << mistake[0];
  EXPECT_THAT(refusal_of([&] { lab_with(array, "", "starts: {s: {n: generated}}"); }), HasSubstr("cannot be `n`"));
  EXPECT_THAT(refusal_of([&] { lab_with(array, "", "driver: launch"); }), HasSubstr("driver.cuh, which is missing"));
}

TEST_F(LabFile, AScalarMayHaveTheShapeOfOneValue) {
  for (const std::string shape : {"[]", "[1]"}) {
    const Lab lab = lab_with("type: int, role: inout, shape: [n]", "name: a, type: float, shape: " + shape);
    EXPECT_EQ(lab.functions[0].signature(), "void f(int* x, int n, float a)");
  }
}

TEST_F(LabFile, ADataFileIsReadAsPeopleSaveItAndMustFit) {
  const auto values_in = [&](const std::string& text, const std::string& size = "4") {
    write_file(folder_.path() / "reference/own/x.csv", text);
    const Lab lab = lab_with("type: uint8_t, role: inout, shape: [n], values: {file: x.csv}");
    rubric_with(lab, "sizes: " + size);
    return lab.functions[0].arguments[0].filling.read_file()->doubles();
  };
  for (const char* text : {"1 2 3 255",
                           "\xef\xbb\xbf"
                           "1,2\r\n3,255\r\n\r\n",
                           "1.0;+2;\t3e+00;2.55e2\n"})
    EXPECT_THAT(values_in(text), ::testing::ElementsAre(1, 2, 3, 255));
  EXPECT_THAT(refusal_of([&] { values_in("1 2\n3 256"); }), HasSubstr("x.csv:2: `256` is not a number that fits"));
  EXPECT_THAT(refusal_of([&] { values_in("1 2 3 4", "5"); }), HasSubstr("x has 5 elements, but its file has 4"));
}

TEST_F(LabFile, HiddenTwinsKeepTheirStartAndStayValid) {
  const Lab lab =
      lab_with("type: int, role: inout, shape: [n]", "name: at, type: int, range: [0, n - 1]", "starts: [other]");
  Rubric roomy = rubric_with(lab, "sizes: 1000, with: {at: 0}, start: other, hidden: true");
  apply_course_seed("secret", lab, roomy);
  ASSERT_EQ(roomy.cases.size(), 2);
  EXPECT_THAT(roomy.cases[0].name, ::testing::MatchesRegex("[0-9]{3},at=0,other"));
  Rubric tight = rubric_with(lab, "sizes: 1000, with: {at: 999}, hidden: true");
  apply_course_seed("secret", lab, tight);
  EXPECT_EQ(tight.cases.size(), 1);
}

TEST_F(LabFile, AnOraclesCrashIsNamed) {
  const Lab lab = lab_with("type: int, role: inout, shape: [n]");
  write_file(lab_folder_ / "oracle.cpp", R"(#include <vector>
#include "oracle.h"
int deep(volatile int n) { return n < 0 ? 0 : deep(n + 1) + n; }
void solve(const gridmark::oracle::Problem& p) {
  volatile long zero = 0;
  switch (p.integer("n")) {
    case 1: p["y"]; break;
    case 2: p.array<short>("x"); break;
    case 3: p["x"].data[3] = 1; break;
    case 4: p["n"].data[0] = 1; break;
    case 5: zero = std::vector<int>(1).at(1); break;
    case 6: zero = deep(0); break;
  }
}
const gridmark::oracle::Oracle gridmark_oracle{2, solve};)");
  const Builder builder(find_toolkit(toolkit_search(), true), cache_folder());
  const OracleLibrary oracle(build_oracle(builder, lab, source_folder() / "labs"));
  const std::vector<std::string> causes{
      "at 1, the oracle of own fails in `solve`: it asks for `y`, which is not an argument",
      "`x`, which has another type in lab.yaml: int",
      "writes outside `x`",
      "makes a bad memory access",
      "throws an exception",
      "overruns its stack",
      "nothing"};
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const Problem problem(lab, oracle, {}, {0, static_cast<double>(i + 1)});
    EXPECT_THAT(refusal_of([&] { const Expectation solved(problem, 1); }), HasSubstr(causes[i]));
  }
  const Problem unknown(lab, oracle, {.start = "typo"}, {0, 9});
  EXPECT_THAT(refusal_of([&] { unknown.inputs(1); }), HasSubstr("no start named `typo`"));
}

TEST_F(LabFile, AGeneratorMustRepeatItself) {
  const Lab lab = lab_with("type: int, role: inout, shape: [n], values: generated");
  write_file(lab_folder_ / "oracle.cpp", R"(#include <cstdlib>
#include "oracle.h"
const gridmark::oracle::Oracle gridmark_oracle{.version = 2, .solve = [](const auto&) {},
  .generate = [](const gridmark::oracle::Problem& p, auto& random) {
    p.array<int>("x")[0] = p.integer("n") == 1 ? random.below(1000000) : std::rand();
  }};)");
  const Builder builder(find_toolkit(toolkit_search(), true), cache_folder());
  const OracleLibrary oracle(build_oracle(builder, lab, source_folder() / "labs"));
  EXPECT_EQ(refusal_of([&] { Problem(lab, oracle, {}, {0, 1}).inputs(1); }), "nothing");
  EXPECT_THAT(refusal_of([&] {
                Problem(lab, oracle, {}, {0, 2}).inputs(1);
              }),
              HasSubstr("fills `x` differently each time"));
}

}  // namespace
}  // namespace gridmark::testing
