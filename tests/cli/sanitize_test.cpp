#include <algorithm>

#include "common/program.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class Sanitize : public ::testing::Test {
 protected:
  explicit Sanitize(const std::string& file = "modes.cu") {
    write_file(program_, read_file(source_folder() / "tests/cli/whole_program" / file));
  }

  /// Runs a line of shell in the program's folder, in which "$@" is gridmark.
  Ran shell(const std::string& line) const {
    std::vector<std::string> command{"/bin/sh", "-c", line, "sh"};
    std::ranges::copy(gridmark_command({}), std::back_inserter(command));
    return run_command({.arguments = command, .folder = own_});
  }
  json in_mode(const std::string& arguments, const std::string& options = {}) const {
    const Ran ran = shell("\"$@\" sanitize modes.cu --json - " + options + " -- " + arguments);
    json result = ran.result();
    EXPECT_EQ(ran.code, result["verdict"] == "pass" ? 0 : result["verdict"] == "fail" ? 1 : 3);
    return result;
  }
  int line_of(const std::string& word) const {
    const std::string text = read_file(program_);
    return 1 + static_cast<int>(std::count(text.data(), &text.at(text.find("// " + word + "\n")), '\n'));
  }
  void expect_clean(const json& result, const std::string& output) const {
    EXPECT_EQ(result["verdict"], "pass");
    EXPECT_EQ(result["findings"], json::array());
    EXPECT_EQ(result["output"], output);
  }
  void expect_first(const json& result, const std::string& verdict, const std::string& kind,
                    const std::string& word) const {
    EXPECT_EQ(result["verdict"], verdict) << result;
    ASSERT_FALSE(result["findings"].empty());
    EXPECT_EQ(result["findings"][0]["kind"], kind);
    EXPECT_EQ(result["findings"][0]["line"], line_of(word));
  }

  TempFolder folder_;
  fs::path own_ = folder_.path() / "own", program_ = own_ / "modes.cu";
};

TEST_F(Sanitize, ShowsTheOutputAndThenFindingsThatNameTheAllocation) {
  expect_clean(in_mode("fill 31"), "1\n");
  const Ran ran = shell("\"$@\" sanitize modes.cu --html page.html --sarif log.sarif --counters -- fill 32");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, ::testing::ContainsRegex("^1\n\nmodes.cu:[0-9]+:[0-9]+: error\\[out-of-bounds\\]: "));
  EXPECT_THAT(ran.output,
              HasSubstr("d_out (line " + std::to_string(line_of("allocate")) + "), past the end of d_out (128 bytes)"));
  EXPECT_THAT(ran.output, HasSubstr("= 1 store in 4 sectors"));
  EXPECT_THAT(ran.output, ::testing::EndsWith("modes.cu: fail, in the simulator\n"));
  EXPECT_THAT(read_file(own_ / "page.html"), HasSubstr("fill&lt;&lt;&lt;2, 32"));
  const json logged = json::parse(read_file(own_ / "log.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(logged["ruleId"], "out-of-bounds");
  EXPECT_EQ(logged["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "modes.cu");
  EXPECT_EQ(logged["locations"][0]["physicalLocation"]["region"]["startLine"], line_of("fill"));
}

TEST_F(Sanitize, FailsAFailedLaunchAndACrashOfTheHost) {
  expect_first(in_mode("block 2048"), "fail", "launch-error", "block");
  expect_first(in_mode("follow"), "fail", "crash", "follow");
}

TEST_F(Sanitize, FailsAnUnwrittenValueOnlyIfItReachesTheHost) {
  expect_first(in_mode("tile 16"), "pass", "uninitialized-read", "tile");
  expect_first(in_mode("tile 17"), "fail", "uninitialized-read", "tile");
  expect_first(in_mode("sum"), "fail", "uninitialized-read", "total");
  expect_first(in_mode("wmma"), "fail", "uninitialized-read", "factors");
  const json padded = in_mode("padded");
  EXPECT_EQ(padded["verdict"], "pass");
  EXPECT_EQ(padded["findings"], json::array());
}

class SanitizeUnwritten : public Sanitize {
 protected:
  SanitizeUnwritten() : Sanitize("unwritten.cu") {}
};

TEST_F(SanitizeUnwritten, FailsAMemberOrElementThatIsComputedWith) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"global", "global"}, {"shared", "shared"}, {"passed", "passed"}, {"local", "local"}, {"float", "element"},
      {"short", "element"}, {"char", "element"},  {"copy", "copy"},     {"print", "tell"},  {"assert", "tell"}};
  for (const auto& [mode, word] : lines) {
    SCOPED_TRACE(mode);
    expect_clean(in_mode(mode + " 0"), "");
    expect_first(in_mode(mode + " 1"), "fail", "uninitialized-read", word);
  }
}

TEST_F(SanitizeUnwritten, OnlyWarnsOfACopyOfManagedMemoryWhichIsZero) {
  expect_clean(in_mode("managed 0"), "");
  expect_first(in_mode("managed 1"), "pass", "uninitialized-read", "shared");
}

TEST_F(SanitizeUnwritten, DoesNotTakePaddingForTheEffectOfADiscardedValue) {
  const json discarded = in_mode("discard 0");
  expect_first(discarded, "pass", "uninitialized-read", "discard");
  EXPECT_EQ(discarded["findings"].size(), 1);
  expect_first(in_mode("discard 1"), "fail", "uninitialized-read", "discard");
}

TEST_F(SanitizeUnwritten, GivesTheUnoptimisedBuildMoreWorkAndDoesNotPassWhatItCannotDecide) {
  expect_clean(in_mode("total 0 3000000", "--work 1"), "");
  expect_first(in_mode("total 1 0", "--work 1"), "fail", "uninitialized-read", "total");
  expect_first(in_mode("total 1 3000000", "--work 1"), "unjudged", "unsupported", "total");
}

TEST_F(SanitizeUnwritten, RunsTheUnoptimisedBuildAsFarAsTheLastKernel) {
  expect_clean(in_mode("late 0", "--work 1"), "");
  expect_first(in_mode("late 1", "--work 1"), "fail", "uninitialized-read", "local");
}

class SanitizeFailedCalls : public Sanitize {
 protected:
  SanitizeFailedCalls() : Sanitize("failed_calls.cu") {}
};

TEST_F(SanitizeFailedCalls, PassesOnlyAProgramThatDoesWithoutTheCall) {
  for (const std::string mode : {"cooperative", "retry", "search", "allocate", "devices"}) {
    SCOPED_TRACE(mode);
    const std::string kind = mode == "allocate" || mode == "devices" ? "api-error" : "launch-error";
    expect_first(in_mode(mode + " 1"), "pass", kind, mode);
    expect_first(in_mode(mode + " 0"), "fail", kind, mode);
  }
  expect_first(in_mode("checked 0"), "fail", "launch-error", "checked");
  expect_first(in_mode("copy 1"), "fail", "api-error", "copy");
}

TEST_F(Sanitize, WarnsOfACopyOfWhatNoKernelWrote) {
  expect_clean(in_mode("part 31"), "1\n");
  const json result = in_mode("part 30");
  expect_first(result, "pass", "uninitialized-read", "download");
  EXPECT_THAT(result["findings"][0]["message"].get<std::string>(), HasSubstr("bytes 124 to 127 of d_out"));
}

TEST_F(Sanitize, FindsACopyPastABlockOfTheHostsHeap) {
  expect_clean(in_mode("heap 16"), "0\n");
  expect_first(in_mode("heap 8"), "fail", "out-of-bounds", "heap");
}

TEST_F(Sanitize, TakesExitAndThreadsAsOrdinary) {
  for (const std::string mode : {"exit", "_exit"}) {
    const json result = in_mode(mode + " 4");
    expect_clean(result, "0\n");
    EXPECT_EQ(result["exit_status"], 4);
  }
  expect_clean(in_mode("threads"), "20 20 20 20 20 20 20 20 0\n");
  expect_clean(in_mode("pause"), "0\n");
}

TEST_F(Sanitize, ResetsTheDeviceAndShowsWhatKernelsPrintWhenTheHostWaits) {
  expect_clean(in_mode("reset"), "host\nlaunch 7\nlaunch 7\n");
  expect_first(in_mode("reset 1"), "fail", "out-of-bounds", "fill");
  expect_first(in_mode("unshown"), "pass", "api-error", "greet");
}

TEST_F(Sanitize, GivesEachRunTheSameInputAndStartTime) {
  expect_clean(shell("echo 31 | \"$@\" sanitize modes.cu --json - -- input").result(), "1 1\n");
  expect_first(shell("echo 32 | \"$@\" sanitize modes.cu --json - -- input").result(), "fail", "out-of-bounds", "fill");
  expect_clean(in_mode("input </dev/null"), "-1 0\n");
  expect_clean(in_mode("input <&-"), "-1 0\n");
  const json result = in_mode("time");
  EXPECT_THAT(result["findings"][0]["message"].get<std::string>(), HasSubstr(result["output"].get<std::string>()));
}

TEST_F(Sanitize, SamplesALargeLaunchAndNeverCallsThatAPass) {
  const json right = in_mode("long 1048575", "--work 2");
  EXPECT_EQ(right["verdict"], "unjudged");
  ASSERT_EQ(right["findings"].size(), 1);
  EXPECT_THAT(right["findings"][0]["message"].get<std::string>(), HasSubstr("a sample of"));
  EXPECT_EQ(right["sample"]["blocks_launched"], 4097);
  EXPECT_LT(right["sample"]["blocks_run"], 200);
  EXPECT_EQ(right["output"], "");
  // Only the last block strays.
  expect_first(in_mode("long 1048576", "--work 2"), "fail", "out-of-bounds", "long");
  EXPECT_EQ(in_mode("long 1048575")["verdict"], "pass");
}

TEST_F(Sanitize, FailsALoopOnlyIfItIsProvedEndless) {
  expect_first(in_mode("stride 0", "--work 40"), "fail", "timeout", "endless");
  const json spinning = in_mode("spin", "--seconds 1");
  EXPECT_EQ(spinning["verdict"], "unjudged");
  EXPECT_THAT(spinning["findings"][0]["help"].get<std::string>(), HasSubstr("--seconds"));
  expect_first(in_mode("callback", "--seconds 1"), "unjudged", "unsupported", "callback");
}

TEST_F(Sanitize, ReadsItsOwnFolderAndWritesOnlyACopy) {
  write_file(own_ / "data/notes.txt", "some");
  expect_clean(in_mode("read data/notes.txt"), "some\n0\n");
  expect_clean(shell("cd .. && \"$@\" sanitize own/modes.cu --json - -- read own/data/notes.txt").result(),
               "some\n0\n");
  expect_clean(in_mode("append data/notes.txt", "--keep ../kept"), "some and more\n0\n");
  EXPECT_EQ(read_file(own_ / "data/notes.txt"), "some");
  EXPECT_EQ(read_file(folder_.path() / "kept/data/notes.txt"), "some and more");
  EXPECT_THAT(in_mode("temporary")["output"].get<std::string>(), HasSubstr("1"));
  EXPECT_EQ(shell("\"$@\" sanitize modes.cu --keep data -- append notes.txt").code, 2);
}

TEST_F(Sanitize, KeepsTheProgramFromAllElse) {
  if (const auto obstacle = sandbox_obstacle()) GTEST_SKIP() << *obstacle;
  const fs::path canary = folder_.path() / "canary.h", own_file = own_ / "notes.txt";
  for (const fs::path& file : {canary, own_file}) write_file(file, "secret", fs::perms::owner_all);
  fs::create_symlink(canary, own_ / "link");
  for (const std::string& path : {canary.string(), std::string("../canary.h"), std::string("link")}) {
    const json result = in_mode("read " + path);
    EXPECT_EQ(result["output"], "nothing\n0\n");
    expect_first(result, "unjudged", "unsupported", "open");
  }
  for (const fs::path& file : {canary, own_file}) {
    const fs::perms before = fs::status(file).permissions();
    EXPECT_EQ(in_mode("append " + file.string())["verdict"], "unjudged");
    in_mode("tamper " + file.string());
    EXPECT_EQ(read_file(file), "secret");
    EXPECT_EQ(fs::status(file).permissions(), before);
  }
  for (const char* mode : {"fork", "socket"}) {
    const json result = in_mode(mode);
    EXPECT_EQ(result["verdict"], "unjudged");
    EXPECT_EQ(result["output"], "");
  }
  write_file(own_ / "reach.cu", "#include \"../canary.h\"\nint main() {}\n");
  const Ran ran = shell("\"$@\" sanitize reach.cu");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, ::testing::AllOf(HasSubstr("add -I .."), Not(HasSubstr("secret"))));
}

TEST_F(Sanitize, TracesAThreadAnElementAndTheFirstFinding) {
  EXPECT_THAT(shell("\"$@\" trace modes.cu --thread 5 -- fill 31").output, HasSubstr("writes d_out[5] = 5"));
  EXPECT_THAT(
      shell("\"$@\" trace modes.cu --element 'd_out[7]' -- fill 31").output,
      ::testing::ContainsRegex("d_out\\[7\\].*a cudaMemset writes 0.*thread 7 of block 0 writes 7.*a copy reads 7"));
  EXPECT_THAT(
      shell("\"$@\" trace modes.cu -- fill 32").output,
      ::testing::AllOf(HasSubstr("as with --thread 0 --block 1"), HasSubstr("FAULT: writes element 32 of d_out")));
  const Ran unknown = shell("\"$@\" trace modes.cu --element 'd_ot[7]' -- fill 31");
  EXPECT_EQ(unknown.code, 2);
  EXPECT_THAT(unknown.output, HasSubstr("d_out"));
}

/// Each file has a kernel and a variable of the same name, and the second uses a header from another folder.
void write_several_files(const fs::path& folder) {
  const std::string kernel =
      "__constant__ int base = BASE;\nstatic __global__ void put(int* out) { store(out, base); }\n";
  write_file(folder / "lib/store.cuh",
             "static __device__ void store(int* out, int value) {\n  int row[2][2] = {};\n  row[0][AT] = value;\n"
             "  *out = row[0][AT];\n}\n");
  write_file(folder / "own/a.cu",
             "#include <store.cuh>\n#define BASE 1\n" + kernel + "void a(int* p) { put<<<1, 1>>>(p); }\n");
  write_file(folder / "own/b $(x).cu",
             "#include \"../lib/store.cuh\"\n#define BASE 2\n" + kernel + "void b(int* p) { put<<<1, 1>>>(p); }\n");
  write_file(folder / "own/main.cpp", R"(#include <cuda_runtime.h>
#include <cstdio>
void a(int*), b(int*);
int main() {
  int *p, both[2];
  cudaMalloc(&p, 8);
  a(p), b(p + 1);
  cudaMemcpy(both, p, 8, cudaMemcpyDeviceToHost);
  std::printf("%d %d %s\n", both[0], both[1], TEXT);
  return cudaFree(p);
}
)");
}

TEST_F(Sanitize, BuildsSeveralFilesWithTheirOwnDeviceCode) {
  write_several_files(folder_.path());
  const std::string command = R"("$@" sanitize *\ *.cu a.cu main.cpp -I../lib -D 'TEXT="a, $b"' --json - )";
  expect_clean(shell(command + "-DAT=1").result(), "1 2 a, $b\n");
  const json finding = shell(command + "-D AT=2").result()["findings"][0];
  EXPECT_EQ(finding["kind"], "out-of-bounds");
  EXPECT_EQ(finding["file"], "../lib/store.cuh");
  EXPECT_EQ(finding["line"], 3);
}

TEST_F(Sanitize, LinksDeviceCodeAcrossFiles) {
  write_file(own_ / "scale.cu", "__device__ int scale(int x) { return 3 * x; }\n");
  write_file(own_ / "main.cu",
             "#include <cstdio>\n__device__ int scale(int);\n__global__ void k() { printf(\"%d\", scale(4)); }\n"
             "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
  expect_clean(shell("\"$@\" sanitize main.cu scale.cu --json -").result(), "12");
  const json alone = shell("\"$@\" sanitize scale.cu --json -").result();
  EXPECT_EQ(alone["findings"][0]["kind"], "missing-entry");
}

TEST_F(Sanitize, BuildsALambdaForTheDevice) {
  write_file(own_ / "each.cu",
             "#include <cstdio>\n#define ON_GPU __device__\ntemplate <class F> __global__ void each(F f) { f(); }\n"
             "int main() { each<<<1, 2>>>([] ON_GPU() { printf(\"x\"); }); return cudaDeviceSynchronize(); }\n");
  expect_clean(shell("\"$@\" sanitize each.cu --json -").result(), "xx");
}

TEST_F(Sanitize, RunsAPastedCellThatMakesNoCudaCall) {
  write_file(own_ / "in.txt", "7");
  write_file(own_ / "copy.cpp",
             "%%writefile copy.cpp\n#include <filesystem>\nint main() { std::filesystem::copy_file(\"in.txt\", "
             "\"out.txt\"); }\n");
  expect_clean(shell("\"$@\" sanitize copy.cpp --arch sm_75 --keep ../kept --json -").result(), "");
  EXPECT_EQ(read_file(folder_.path() / "kept/out.txt"), "7");
}

TEST_F(Sanitize, GivesEachCellOfANotebookTheFilesOfItsTime) {
  const auto file = [](const std::string& name, const std::string& text) {
    return json{{"cell_type", "code"}, {"source", "%%writefile " + name + "\n" + text}};
  };
  const std::string program = "#include <cstdio>\n#include \"n.h\"\nint main() { std::printf(\"%d \", N + f()); }";
  const json cells{file("f.cpp", "int f() { return 10; }"), file("n.h", "#define N 1\nint f();"),
                   file("a.cpp", program), file("n.h", "#define N 2\nint f() { return 20; }"), file("a.cpp", program)};
  write_file(own_ / "work.ipynb", json{{"cells", cells}}.dump());
  expect_clean(shell("\"$@\" sanitize work.ipynb --json -").result(), "11 22 ");
}

TEST_F(Sanitize, ChecksEachProgramOfANotebook) {
  const auto cell = [](const std::string& text) { return json{{"cell_type", "code"}, {"source", text}}; };
  const json cells{
      cell("%%writefile in.txt\n41"),
      cell("%%writefile first.cpp\n#include <cstdio>\nint main() { std::putchar(getc(fopen(\"in.txt\", \"r\"))); }"),
      cell("%%cuda\nint main() {\n  return undeclared;\n}")};
  write_file(own_ / "work.ipynb", json{{"cells", cells}}.dump());
  const json result = shell("\"$@\" sanitize work.ipynb --json -").result();
  EXPECT_EQ(result["verdict"], "fail");
  EXPECT_EQ(result["output"], "4");
  EXPECT_EQ(result["programs"][0]["verdict"], "pass");
  EXPECT_EQ(result["findings"][0]["kind"], "compile-error");
  EXPECT_EQ(result["findings"][0]["file"], "cell-3.cu");
  EXPECT_EQ(result["findings"][0]["line"], 2);
}

}  // namespace
}  // namespace gridmark::testing
