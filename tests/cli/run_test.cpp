// `gridmark run`, and `check --watch`.
#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "cli/class_test.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

class OneSize : public ClassTest {
 protected:
  Ran run(const std::string& source, const std::string& size, const std::vector<std::string>& more = {}) const {
    std::vector<std::string> arguments{"run", write("indexing.cu", source), "--size", size, "--backend", "sim"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return gridmark(arguments);
  }
};

TEST_F(OneSize, ShowsAllThatIsPrintedAndNoScore) {
  const std::string chatty = indexing_solution(R"(#include <cstdio>
__global__ void chat() { printf("thread %d says \033[2J hello\n", threadIdx.x); })",
                                               R"(printf("host: %d rows\n", rows); chat<<<1, 1000>>>();)");
  const Ran ran = run(chatty, "33x17", {"--html", place("run.html")});
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output, HasSubstr("host: 33 rows\n"));
  EXPECT_THAT(ran.output, HasSubstr("thread 0 says"));
  EXPECT_THAT(ran.output, HasSubstr("thread 999 says"));
  EXPECT_THAT(ran.output, Not(HasSubstr("\033")));
  EXPECT_THAT(ran.output, HasSubstr("at 33x17, the result is right"));
  EXPECT_THAT(ran.output, Not(HasSubstr("0 of 0")));
  EXPECT_THAT(read_file(place("run.html")), HasSubstr("33x17"));
}

TEST_F(OneSize, JudgesTheSizeThatWasAskedFor) {
  EXPECT_EQ(run(half_right(), "2x900").code, 0);
  const Ran ran = run(half_right(), "4x2");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, HasSubstr("wrong-result"));
  EXPECT_THAT(ran.output, HasSubstr("the result is wrong"));
}

TEST_F(OneSize, PrintsASmallCaseAsMatrices) {
  EXPECT_THAT(run(half_right(), "4x2", {"--readable"}).output, HasSubstr("  [3] 130  131  |    ?*   ?*\n"));
  EXPECT_THAT(run(half_right(), "2x900").output, Not(HasSubstr("expected")));
  const Ran large = run(half_right(), "8191x8191", {"--readable"});
  EXPECT_EQ(large.code, 2);
  EXPECT_THAT(large.output, HasSubstr("--readable needs a case that the simulator runs whole"));
}

TEST_F(OneSize, ASizePastTheSimulatorsLimitIsNoHang) {
  const std::vector<std::string> tight{"--rubric", short_rubric(place("tight"), "limits: {million_instructions: 1}")};
  // The limit passes while the result is read back, and while the kernel runs.
  for (const char* size : {"1200x1200", "1700x1700"}) {
    const Ran big = run(right(), size, tight);
    EXPECT_EQ(big.code, 0);
    EXPECT_THAT(big.output, HasSubstr("so it runs a sample of the blocks"));
    EXPECT_THAT(big.output, HasSubstr("found nothing wrong"));
    EXPECT_THAT(big.output, Not(HasSubstr("[timeout]")));
  }

  const Ran hung = run(read_file(submission("indexing-stride-of-zero")), "3x5", tight);
  EXPECT_EQ(hung.code, 1);
  EXPECT_THAT(hung.output, HasSubstr("timeout"));
}

class Watch : public ClassTest {
 protected:
  void start(const fs::path& file, const std::vector<std::string>& environment = {}) {
    auto [ours, theirs] = socket_pair();
    output_ = std::move(ours);
    watcher_.emplace(ProcessSpec{
        .arguments = gridmark_command({"check", file, "--watch", "--backend", "sim", "--rubric", rubric_}, environment),
        .output_fd = theirs.get()});
  }
  std::string next_report() const {
    std::string text;
    char letter = 0;
    while (!text.ends_with("Ctrl-C") && wait_readable(output_.get(), Clock::now() + std::chrono::minutes(10)) &&
           read(output_.get(), &letter, 1) == 1) {
      text += letter;
    }
    return text;
  }

  Descriptor output_;
  std::optional<Process> watcher_;
};

/// The names of the processes that run in this folder or below it, even if it has been removed.
std::set<std::string> processes_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code gone;
  for (fs::directory_iterator entry("/proc"), end; entry != end; entry.increment(gone)) {
    if (fs::read_symlink(entry->path() / "cwd", gone).native().starts_with(folder.native()))
      names.insert(fs::read_symlink(entry->path() / "exe", gone).filename());
  }
  return names;
}

TEST_F(Watch, AbandonsACheckWithAllThatItStarted) {
  // The preprocessor would expand this for hours.
  std::string endless = "#define M0\n";
  for (int i = 1; i < 50; ++i) endless += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  const fs::path file = write("indexing.cu", "#include <cstdio>\n" + endless + "M49\n"), cache = place("cache");
  start(file, {"GRIDMARK_CACHE=" + cache.string()});
  // Only nvcc starts a compiler while it runs itself.
  const auto is_compiling = [&] {
    const auto names = processes_in(cache);
    return names.contains("nvcc") && names.contains("cc1plus");
  };
  for (const auto deadline = Clock::now() + std::chrono::minutes(5); !is_compiling(); usleep(10000))
    ASSERT_LT(Clock::now(), deadline);

  write("indexing.cu", "this is no program");
  const std::string report = next_report();
  EXPECT_THAT(report, ::testing::ContainsRegex("was saved, so the check starts again\n\n[^\n]*indexing.cu:1:1: error"));
  EXPECT_THAT(processes_in(cache), ::testing::IsEmpty());
  for (const fs::directory_entry& entry : fs::directory_iterator(cache))
    EXPECT_THAT(entry.path().filename().string(), Not(::testing::StartsWith("gridmark-")));
}

TEST_F(Watch, ChecksAgainAfterASaveByRenameAndAfterAHeadersSave) {
  write("limit.h", "constexpr int kMostRows = 3;\n");
  const fs::path file = write("indexing.cu", half_right());
  start(file);
  EXPECT_THAT(next_report(), HasSubstr("5 of 10"));

  fs::rename(file, place("indexing.cu~"));
  write("indexing.cu", indexing_solution("#include \"limit.h\"", "if (rows > kMostRows - 3) return;"));
  EXPECT_THAT(next_report(), HasSubstr(" 0 of 10"));

  write("limit.h", "constexpr int kMostRows = 99;\n");
  EXPECT_THAT(next_report(), HasSubstr("10 of 10"));
}

}  // namespace
}  // namespace gridmark::testing
