#include "common/toolkit.h"
#include "cuda/compile/builder.h"
#include "debug/repro_test.h"
#include "lab/course_seed.h"
#include "lab/lab_build.h"
#include "lab/problem.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class Folder : public ReproTest {
 protected:
  /// Compares what the built driver would upload with what gridmark's own code makes for the exported case.
  void expect_same_inputs(const Lab& lab, std::uint64_t rubric_seed, const std::string& start = {}) const {
    ASSERT_EQ(run_program({bug_ / "repro", "--write-inputs", place("inputs")}).code, 0);
    const json settings = exported()["cases"][0]["settings"];
    Values values;
    for (const Argument& argument : lab.functions[0].arguments) values.push_back(settings.value(argument.name, 0.0));
    const Builder builder(find_toolkit(toolkit_search(), true), cache_folder());
    const OracleLibrary oracle(build_oracle(builder, lab, source_folder() / "labs"));
    const Problem problem(lab, oracle, {.start = start}, values);
    const Arrays arrays = problem.starting_values(problem.inputs(case_seed(rubric_seed, exported_case(), 0)));
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const Argument& argument = lab.functions[0].arguments[i];
      if (!argument.is_array()) continue;
      std::vector<std::byte> bytes = arrays[i].bytes;
      bytes.resize(problem.bytes(i), std::byte{0xff});
      EXPECT_EQ(read_file(place("inputs") / (argument.name + ".bin")),
                std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()))
          << argument.name;
    }
  }

  static Lab lab(const char* id) { return load_lab(source_folder() / "labs" / id); }
};

TEST_F(Folder, OfARaceBuildsAloneWithTheRunsOwnInputs) {
  write("class/s3/matmul.cu", read_file(example("student-03")));
  ASSERT_EQ(gridmark({"grade", download_, "--out", place("run"), "--backend", "sim", "--course-seed", "secret"}).code,
            0);
  ASSERT_EQ(repro("s3").code, 0);
  EXPECT_EQ(exported_case(), "1x1x17");
  Rubric rubric = load_rubric(place("run/rubrics/matmul.yaml"), lab("matmul"));
  apply_course_seed(json::parse(read_file(place("run/run.json")))["course_seed"], lab("matmul"), rubric);

  std::string everything;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(bug_)) {
    if (file.is_regular_file() && file.path().parent_path().filename() != "student") everything += read_file(file);
  }
  for (const fs::path& elsewhere : {source_folder(), build_folder(), folder_.path()})
    EXPECT_THAT(everything, Not(HasSubstr(elsewhere.string())));
  EXPECT_THAT(everything, Not(HasSubstr("__global__")));
  const std::string students = read_file(example("student-03"));
  for (const fs::directory_entry& solution : fs::directory_iterator(source_folder() / "reference/matmul")) {
    for (const std::string& line : split(read_file(solution), '\n')) {
      if (line.size() < 40 || contains(students, line.substr(line.find_first_not_of(' '), 30))) continue;
      EXPECT_FALSE(contains(everything, line)) << line;
    }
  }

  fs::remove_all(place("run"));
  fs::rename(bug_, place("moved"));
  bug_ = place("moved");
  const Ran built = make();
  ASSERT_EQ(built.code, 0) << built.output;
  expect_same_inputs(lab("matmul"), rubric.seed);

  const std::vector<std::string> tools = split(make({"-s", "sanitize", "SANITIZER=echo"}).output, '\n');
  ASSERT_GE(tools.size(), 5);
  EXPECT_THAT(tools[0], HasSubstr("--tool racecheck ./repro-debug"));
  EXPECT_THAT(tools[4], AllOf(HasSubstr("initcheck"), HasSubstr("--no-poison")));
  EXPECT_THAT(make({"debug", "DEBUGGER=echo"}).output, HasSubstr("break matmul.cu:10"));
  EXPECT_THAT(make({"-s", "profile", "PROFILER=echo"}).output, HasSubstr("./repro --no-check"));
}

TEST_F(Folder, BuildsBesideTheStudentsOwnMainAndHeaders) {
  write("my $(parts)/Makefile", "extern \"C\" int cublasCreate_v2(void** handle);\n");
  write("main.h", "int main() { return cublasCreate_v2(nullptr); }\n");
  const fs::path file =
      write("indexing.cu", indexing_solution("#include \"my $(parts)/Makefile\"\n#include \"main.h\"", "++in;"));
  EXPECT_THAT(repro_result(checked(file, "{group: all, sizes: [33x17]}", "seed: 77\n"), file).output,
              HasSubstr("error[out-of-bounds]"));
  EXPECT_THAT(readme(), HasSubstr("memcheck should report this fault, on line 5"));
  const Ran built = make({"repro"});
  ASSERT_EQ(built.code, 0) << built.output;
  expect_same_inputs(lab("indexing"), 77);
}

TEST_F(Folder, StartsFromTheOraclesNamedValues) {
  const fs::path file = submission("heat-global-two-buffers");
  repro_result(checked(file, "{group: all, name: plate, sizes: [9x7], start: plate, with: {steps: 2, r: 0.1}}"), file);
  ASSERT_EQ(make({"repro"}).code, 0);
  expect_same_inputs(lab("heat-global"), 1, "plate");
}

TEST_F(Folder, MakesTheSameIntegers) {
  const fs::path file = submission("inplace-forgets-edge");
  repro_result(checked(file, "{group: all, sizes: [67]}"), file);
  ASSERT_EQ(make({"repro"}).code, 0);
  expect_same_inputs(lab("transpose-inplace"), 1);
}

TEST_F(Folder, OfACompileErrorFailsToBuildOnTheSameLine) {
  const fs::path file = write("indexing.cu", indexing_solution("", "rows = colls;"));
  EXPECT_THAT(repro_result(checked(file, "{group: all, sizes: [3x5]}"), file).output,
              HasSubstr("the failure came back, in the build"));
  const Ran built = make();
  EXPECT_NE(built.code, 0);
  EXPECT_THAT(built.output, HasSubstr("indexing.cu(7): error"));
  EXPECT_THAT(gridmark({"trace", bug_}).output, HasSubstr("does not build: line 7"));
}

TEST_F(Folder, DriverJudgesAsGridmarkDoes) {
  const fs::path file = example("student-01");
  repro_result(checked(file, "{group: all, sizes: [9x11x70]}"), file);
  const Ran built =
      run_program({GRIDMARK_NVCC, "-std=c++17", "-x", "c++", "--cudart=none", "--no-device-link",
                   "-Xlinker=--wrap=main", "-I", bug_ / "driver", bug_ / "driver/main.cpp", bug_ / "driver/oracle.cpp",
                   source_folder() / "tests/debug/repro/host_runtime.cu", "-o", place("on-host")});
  ASSERT_EQ(built.code, 0) << built.output;
  const auto expect = [&](const std::string& mistake, int code, const char* words) {
    const Ran ran = run_program({"MISTAKE=" + mistake, place("on-host")});
    EXPECT_EQ(ran.code, code) << mistake;
    EXPECT_THAT(ran.output, HasSubstr(words));
  };
  expect("none", 0, "the results are right at 9x11x70");
  expect("within", 0, "the results are right");
  expect("beyond", 1, "wrong: c[0][1] is");
  expect("last", 1, "(never written)");
  expect("last", 1, "c[8][10]");
  expect("drift", 1, "RMS error of c");
  expect("input", 1, "of b, which is a const input");
  expect("exit", 1, "called exit()");
}

}  // namespace
}  // namespace gridmark::testing
