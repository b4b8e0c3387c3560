// The labs in tests/courses/forms each have many functions. A function's name begins with the verdict that it must get.
#include "cli/class_test.h"
#include "lab/lab.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

fs::path forms_course() { return source_folder() / "tests/courses/forms"; }

Ran on_forms(const std::string& command, const std::string& lab, std::vector<std::string> more) {
  more.insert(more.begin(), {command, forms_course() / (lab + ".cu"), "--course", forms_course()});
  return gridmark(more);
}

class LabOfVariants : public ::testing::TestWithParam<const char*> {};

TEST_P(LabOfVariants, GivesEachFunctionItsVerdict) {
  const std::map<std::string, std::string> outputs{
      {"pass", "the result is right"}, {"wrong", "error[wrong-result]"},   {"forbidden", "error[forbidden]"},
      {"race", "error[race]"},         {"bounds", "error[out-of-bounds]"}, {"missing", "error[missing-entry]"}};
  const json result = on_forms("check", GetParam(), {"--json", "-"}).result();
  for (const std::string& function : load_lab(forms_course() / "labs" / GetParam()).function_names()) {
    const std::string verdict = function.substr(0, function.find('_'));
    const Ran ran = on_forms("run", GetParam(), {"--size", function + ":1001"});
    EXPECT_EQ(ran.code, verdict == "pass" ? 0 : 1) << function << "\n" << ran.output;
    EXPECT_THAT(ran.output, HasSubstr(outputs.at(verdict))) << function;
    if (verdict != "pass" && verdict != "forbidden") continue;
    // The smallest cases cannot show work on the host, and must not earn it points.
    for (const json& c : result["cases"]) {
      if (c["function"] != function) continue;
      EXPECT_EQ(c["status"], verdict == "pass" ? "pass" : "fail") << c["name"];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, LabOfVariants, ::testing::Values("keep", "levels", "double-up", "kinds"));

using LabForms = ClassTest;

TEST_F(LabForms, AWrongResultIsWordedForItsKind) {
  const auto said = [](const char* lab, const std::string& function) {
    return on_forms("run", lab, {"--size", function + ":1001"}).output;
  };
  EXPECT_THAT(said("keep", "wrong_count"), HasSubstr("the return value is "));
  EXPECT_THAT(said("double-up", "race_without_a_wait"), HasSubstr("the function returns while this copy"));
  EXPECT_THAT(said("keep", "wrong_values"), HasSubstr("in whatever order"));
  EXPECT_THAT(said("levels", "wrong_leaving_the_unreached"), HasSubstr("never written"));
  EXPECT_THAT(said("kinds", "wrong_not_larger"), HasSubstr("out[0] is not a little larger than its input"));
  EXPECT_THAT(said("kinds", "wrong_wide_in_its_last_bit"),
              ::testing::ContainsRegex("is -?[0-9]{16,19}, and should be"));
}

TEST_F(LabForms, AWrongResultDoesNotTurnAnAllowedRaceIntoAnError) {
  const std::string said = on_forms("run", "levels", {"--size", "wrong_beside_benign_races:1001"}).output;
  EXPECT_THAT(said, ::testing::AllOf(HasSubstr("warning[race]"), HasSubstr("this race is allowed here")));
  EXPECT_THAT(said, ::testing::Not(HasSubstr("error[race]")));
  EXPECT_THAT(said, ::testing::Not(HasSubstr("the same either way")));
  EXPECT_THAT(on_forms("run", "levels", {"--size", "pass_with_benign_races:1001"}).output,
              ::testing::Not(HasSubstr("[race]")));
}

TEST_F(LabForms, AFailureOnStructuredInputsIsReducedExportedAndTraced) {
  const std::string course = forms_course(), file = forms_course() / "levels.cu";
  ASSERT_EQ(on_forms("check", "levels", {"--json", place("result.json")}).code, 1);
  const Ran exported = gridmark({"repro", place("result.json"), file, "--course", course, "--case",
                                 "wrong_leaving_the_unreached:1001,source=0", "--out", place("bug")});
  ASSERT_EQ(exported.code, 0) << exported.output;
  EXPECT_THAT(exported.output, ::testing::Not(HasSubstr("forbidden")));
  const json smallest = json::parse(read_file(place("bug/result.json")))["cases"][0];
  EXPECT_EQ(smallest["function"], "wrong_leaving_the_unreached");
  EXPECT_LT(smallest["settings"]["n"], 20);
  EXPECT_THAT(gridmark({"trace", place("bug"), "--element", "row_start[0]"}).output, HasSubstr("it arrives as 0"));
  const std::string compiler = "NVCC=" GRIDMARK_NVCC;
  const Ran made = run_command({.arguments = {"/usr/bin/env", "make", "-C", place("bug"), "repro", compiler}});
  ASSERT_EQ(made.code, 0) << made.output;
  ASSERT_EQ(run_command({.arguments = {place("bug/repro"), "--write-inputs", place("inputs")}}).code, 0);
  const std::string starts = read_file(place("inputs/row_start.bin"));
  EXPECT_EQ(starts.at(starts.size() - sizeof(int)), 2 * smallest["settings"]["n"].get<int>());
}

TEST_F(LabForms, AStudentCannotChangeOrReplaceTheDriver) {
  write("course/labs/bump/lab.yaml",
        R"({version: 1, title: t, function: bump, driver: launch_bump, size: [n], arguments:
    [{name: x, type: int, role: inout, shape: [n], values: {range: [0, 99]}}, {name: n, type: int}]})");
  write("course/labs/bump/driver.cuh", R"(constexpr int kThreads = 32;
__global__ void bump(int* x,
                     int n);
void launch_bump(int* x, int n) { bump<<<(n + kThreads - 1) / kThreads, kThreads>>>(x, n); })");
  write("course/labs/bump/oracle.cpp", R"(#include "oracle.h"
const gridmark::oracle::Oracle gridmark_oracle{2, [](const auto& p) { for (long i = 0; i < p["x"].size; ++i) ++p["x"].data[i]; }};)");
  write("course/rubrics/bump.yaml",
        "{version: 1, lab: bump, cases: {group: g, sizes: 33}, criteria: {id: r, kind: correctness, points: 1}}");
  const auto checked = [&](const std::string& code) {
    return gridmark({"check", write("bump.cu", code), "--course", place("course"), "--backend", "sim"}).output;
  };
  const std::string kernel =
      "__global__ void bump(int* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) ++x[i]; }\n";
  EXPECT_THAT(checked(kernel), HasSubstr("1 of 1"));
  // It may be included whether or not it is there, and a header that only shares its name is the student's own.
  const std::string include = "#include \"driver.cuh\"\n";
  EXPECT_THAT(checked(include + kernel), HasSubstr("1 of 1"));
  write("driver.cuh", kernel);
  EXPECT_THAT(checked(include), HasSubstr("1 of 1"));
  write("driver.cuh", "void launch_bump(int* x, int n) {}");
  EXPECT_THAT(checked(include + kernel), HasSubstr("1 of 1"));
  EXPECT_THAT(checked("#define kThreads 64\n__global__ void bump(int* x, int n) { if (blockIdx.x == 0 && threadIdx.x < "
                      "n) ++x[threadIdx.x]; }"),
              ::testing::AllOf(HasSubstr("2 blocks of 32 threads"), HasSubstr("a guard or a loop's bound too tight")));
  EXPECT_THAT(checked(kernel + "void launch_bump(int* x, int n) { bump<<<1, 64>>>(x, n); }"),
              HasSubstr("error[compile-error]"));
  EXPECT_THAT(checked("__global__ void bump(int* x, long n) {}"),
              HasSubstr("does not define `__global__ void bump(int* x, int n)`"));

  // A mistake in the driver is the staff's, and no student's zero.
  const std::string driver = read_file(place("course/labs/bump/driver.cuh"));
  write("course/labs/bump/driver.cuh", replaced(driver, "launch_bump(int* x, int n)", "launch_bump(int* x, long n)"));
  EXPECT_THAT(checked(kernel), HasSubstr("driver.cuh does not define its drivers with the types"));
  write("course/labs/bump/driver.cuh", replaced(driver, "= 32;", "= typo;"));
  EXPECT_THAT(checked(kernel), HasSubstr("driver.cuh does not compile by itself: line 1"));
}

TEST_F(LabForms, AKernelThatIncludesTheDriverIsExported) {
  const std::string course = source_folder() / "examples/course";
  fs::copy(course + "/labs/vector-scale/driver.cuh", place("driver.cuh"));
  const std::string file =
      write("vector-scale.cu", "#include \"driver.cuh\"\n__global__ void scale(float* x, float f, int n) { *x = 0; }");
  ASSERT_EQ(gridmark({"check", file, "--course", course, "--backend", "sim", "--json", place("result.json")}).code, 1);
  ASSERT_EQ(gridmark({"repro", place("result.json"), file, "--course", course, "--out", place("bug")}).code, 0);
  EXPECT_THAT(gridmark({"trace", place("bug"), "--element", "x[0]"}).output, HasSubstr("writes"));
  const std::string compiler = "NVCC=" GRIDMARK_NVCC;
  const Ran made = run_command({.arguments = {"/usr/bin/env", "make", "-C", place("bug"), "student.o", compiler}});
  EXPECT_EQ(made.code, 0) << made.output;
}

TEST_F(LabForms, TheHostMayReadAMaskAndPassItByValue) {
  const fs::path file = write("convolution.cu", R"(
struct Mask { float weights[81]; };
__global__ void plain(const float* in, const __grid_constant__ Mask mask, float* out, int rows, int cols, int r) {
  const int at = blockIdx.x * 64 + threadIdx.x, y = at / cols, x = at % cols;
  if (y >= rows) return;
  float sum = 0;
  for (int j = max(-r, -y); j <= min(r, rows - 1 - y); ++j)
    for (int i = max(-r, -x); i <= min(r, cols - 1 - x); ++i) sum += mask.weights[(j + r) * (2 * r + 1) + i + r] * in[at + j * cols + i];
  out[at] = sum / 2;
}
void convolve(const float* in, const float* mask, float* out, int rows, int cols, int r) {
  Mask own{};
  cudaMemcpy(&own, mask, (2 * r + 1) * (2 * r + 1) * sizeof(float), cudaMemcpyDeviceToHost);
  for (float& weight : own.weights) weight *= 2;
  plain<<<(rows * cols + 63) / 64, 64>>>(in, own, out, rows, cols, r);
})");
  EXPECT_EQ(gridmark({"run", file, "--size", "9x11", "--set", "radius=4"}).code, 0);
  EXPECT_THAT(gridmark({"run", file, "--size", "9x11", "--set", "radius=5"}).output,
              HasSubstr("radius is 5, but must be from 1 to 4"));
}

TEST_F(LabForms, AHandoutHasTheDriverAndOnlyTheVisibleData) {
  fs::copy(source_folder() / "examples/course", place("course"), fs::copy_options::recursive);
  const fs::path lab = place("course/labs/vector-scale/lab.yaml");
  const std::string array = load_lab(lab.parent_path()).functions[0].first_result().name;
  write_file(lab, read_file(lab) + "starts: {seen: {" + array + ": {file: seen.txt}}, unseen: {" + array +
                      ": {file: unseen.txt}}}\n");
  write("course/labs/vector-scale/seen.txt", "1 2 3");
  write("course/reference/vector-scale/unseen.txt", "4 5 6");
  ASSERT_EQ(gridmark({"handout", "--course", place("course"), "--lab", "vector-scale", "--out", place("handout")}).code,
            0);
  std::set<std::string> names;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(place("handout")))
    names.insert(file.path().filename());
  EXPECT_THAT(names, ::testing::IsSupersetOf({"driver.cuh", "seen.txt"}));
  EXPECT_FALSE(names.contains("unseen.txt"));
  EXPECT_THAT(read_file(place("handout/labs/vector-scale/README.md")), HasSubstr("](driver.cuh)"));
  EXPECT_TRUE(fs::exists(place("handout/labs/vector-scale/driver.cuh")));
}

TEST_F(LabForms, AMissingKernelFailsOnlyItsOwnCases) {
  write("course/labs/two/lab.yaml", R"({version: 1, title: t, size: [n],
    functions: [{function: first, driver: call_first}, {function: second, driver: call_second}],
    arguments: [{name: x, type: int, role: inout, shape: [n], values: {range: [0, 99]}}, {name: n, type: int}]})");
  write("course/labs/two/driver.cuh", R"(__global__ void first(int* x);
template <int kThreads> __global__ void second(int* x);
void call_first(int* x, int n) { first<<<1, n>>>(x); }
void call_second(int* x, int n) { second<32><<<1, n>>>(x); })");
  write("course/labs/two/oracle.cpp", R"(#include "oracle.h"
const gridmark::oracle::Oracle gridmark_oracle{2, [](const auto& p) { ++p["x"].data[0]; }};)");
  write("course/rubrics/two.yaml",
        "{version: 1, lab: two, cases: {group: g, sizes: 1}, criteria: {id: r, kind: correctness, points: 2}}");
  const Ran ran = gridmark({"check", write("two.cu", "__global__ void first(int* x) { ++*x; }"), "--course",
                            place("course"), "--backend", "sim"});
  EXPECT_THAT(ran.output, HasSubstr("1 of 2"));
  EXPECT_THAT(ran.output, HasSubstr("does not define `template <int kThreads> __global__ void second(int* x)`"));
}

TEST_F(LabForms, ARubricCanAskForALibrary) {
  write("course/rubrics/scan.yaml", R"({version: 1, lab: scan, cases: {group: g, sizes: 999},
    criteria: {id: r, kind: technique, points: 7, cases: g, require: {measure: library_share, full: 0.9, zero: 0.1}}})");
  write("course/labs/scan/lab.yaml", read_file(source_folder() / "labs/scan/lab.yaml") + "libraries: [cub]\n");
  write("course/labs/scan/oracle.cpp", read_file(source_folder() / "labs/scan/oracle.cpp"));
  const auto checked = [&](const fs::path& file) {
    return gridmark({"check", file, "--lab", "scan", "--course", place("course"), "--backend", "sim"}).output;
  };
  EXPECT_THAT(checked(source_folder() / "reference/scan/reference.cu"), HasSubstr("0 of 7"));
  EXPECT_THAT(checked(write("scan.cu", R"(#include <cub/device/device_scan.cuh>
void scan(const unsigned* in, unsigned* out, int n) {
  void* room = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(room, bytes, in, out, n);
  cudaMalloc(&room, bytes);
  cub::DeviceScan::InclusiveSum(room, bytes, in, out, n);
  cudaFree(room);
})")),
              HasSubstr("7 of 7"));
}

class ExampleLab : public ::testing::TestWithParam<const char*> {};

TEST_P(ExampleLab, IsValid) {
  const Ran ran =
      gridmark({"validate", GetParam(), "--course", source_folder() / "examples/course", "--backend", "sim"});
  EXPECT_EQ(ran.code, 0) << ran.output;
}

INSTANTIATE_TEST_SUITE_P(All, ExampleLab,
                         ::testing::Values("vector-scale", "transpose-three-ways", "saxpy-streams", "compaction"));

}  // namespace
}  // namespace gridmark::testing
