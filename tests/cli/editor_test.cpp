// The handout's settings for editors. The tests of vim and clangd skip where those are missing.
#include <regex>

#include "cli/class_test.h"
#include "report/terminal.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

class Editor : public ClassTest {
 protected:
  Ran hand_out(const std::string& lab) const { return gridmark({"handout", "--lab", lab, "--out", handout_}); }
  Ran in_handout(const std::string& command) const {
    return run_command({.arguments = {"/usr/bin/env", "GRIDMARK_CACHE=" + place("cache").string(), "LC_ALL=C.UTF-8",
                                      "bash", "-c", command},
                        .folder = handout_});
  }
  std::string report(ColumnUnit unit) const {
    const Result result{
        .findings = {
            {.kind = FindingKind::race, .line = 2, .subject = "tile", .message = "they meet", .case_name = "3x5"},
            {.message = "c[0] is wrong"}}};
    return findings_report(result, "my lab.cu", {.text = text_}, {.columns = unit});
  }

  fs::path handout_ = place("handout");
  std::string text_ = "\n\t/* é */ tile[0] = 1;\n";
};

TEST_F(Editor, VimJumpsToTheVeryColumn) {
  write("handout/my lab.cu", text_);
  write("handout/report", report(ColumnUnit::byte));
  if (in_handout("command -v vim").code != 0) GTEST_SKIP() << "vim is missing";
  in_handout(
      R"(vim -u NONE -N -es -c 'cfile report' -c 'call writefile([getline(".")[col(".") - 1:]], "found")' -c q)");
  EXPECT_EQ(read_file(handout_ / "found"), "tile[0] = 1;\n");
}

TEST_F(Editor, TheTasksMatchersReadEachFindingOnce) {
  const json tasks = json::parse(read_file(source_folder() / "grader/course/handout/files/tasks.json"))["tasks"];
  ASSERT_FALSE(tasks.empty());
  for (const json& task : tasks) {
    std::vector<std::string> problems;
    for (const std::string& line : split(report(ColumnUnit::utf16), '\n')) {
      for (const json& matcher : task["problemMatcher"]) {
        const json& pattern = matcher["pattern"];
        std::smatch parts;
        if (!std::regex_search(line, parts, std::regex(pattern["regexp"].get<std::string>()))) continue;
        std::string& problem = problems.emplace_back();
        for (const char* field : {"file", "line", "column", "severity", "message"})
          problem += (pattern.contains(field) ? parts[pattern[field].get<int>()].str() : "") + "|";
      }
    }
    EXPECT_THAT(problems,
                ::testing::ElementsAre("my lab.cu|2|10|error|they meet|", "my lab.cu|||error|c[0] is wrong|"));
  }
}

TEST_F(Editor, ALaterWeekKeepsSettingsThatWereChanged) {
  ASSERT_EQ(hand_out("indexing").code, 0);
  // This stands for a handout of an earlier gridmark, whose settings were others or none.
  std::string inventory;
  for (const std::string& line : split(read_file(handout_ / ".gridmark-files"), '\n'))
    inventory += line.ends_with(" .clangd") ? "0 .clangd\n" : line.ends_with(" .vscode/tasks.json") ? "" : line + "\n";
  write("handout/.gridmark-files", inventory);
  const std::array own{".clangd", ".vscode/tasks.json", ".vscode/settings.json"};
  for (const char* file : own) write_file(handout_ / file, "mine");
  const Ran later = hand_out("matmul");
  EXPECT_EQ(later.code, 0) << later.output;
  for (const char* file : own) EXPECT_EQ(read_file(handout_ / file), "mine");
}

TEST_F(Editor, ClangdFindsTheToolkitThatGridmarkUsesAndOnlyRealErrors) {
  ASSERT_EQ(hand_out("matmul-tensor").code, 0);
  if (in_handout("command -v clangd").code != 0) GTEST_SKIP() << "clangd is missing";
  // Without the usual place of a toolkit, as where nvcc is from pip, only what the launcher notes can serve.
  in_handout("sed -i /usr.local.cuda/d .clangd && ./gridmark check --help");
  const Ran stub = in_handout("clangd --check=matmul-tensor.cu --check-lines=1");
  EXPECT_THAT(stub.output, HasSubstr("All checks completed, 0 errors"));
  EXPECT_THAT(stub.output, HasSubstr("-isystem" + split(gridmark({"fetch-nvcc", "--headers"}).output, '\n')[0]));
  write("handout/short.cu", "__global__ void k(int n) { __syncthreads(); }\nvoid f() { k<<<1, 1>>>(); }\n");
  EXPECT_THAT(in_handout("clangd --check=short.cu --check-lines=1").output,
              ::testing::AllOf(HasSubstr("too few arguments"), HasSubstr("completed, 1 errors")));
}

}  // namespace
}  // namespace gridmark::testing
