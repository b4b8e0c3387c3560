#include <map>

#include "cli/class_test.h"
#include "course/handout/kit.h"
#include "course/intake/file_tree.h"
#include "course/intake/notebook.h"
#include "support/sandbox/process.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// All that must stay with the staff has one of these in it.
const std::vector<std::string> kHiddenCanaries{"canary-group", "canary-case", "173x59", "61x179"};
const std::vector<std::string> kSolutionCanaries{"canary-baseline", "canary-reference", "canary-tuned",
                                                 "canary-header"};
const std::vector<std::string> kPrivateCanaries{"canary-comment", "canary-notes", "canary-stray", "9081726354",
                                                "2077-"};

constexpr const char* kRubric = R"(# canary-comment
version: 1
lab: mine
seed: 9081726354
late: {due: 2077-03-04 23:59, percent_per_day: 10}
cases:
  - {group: open, sizes: [3x5, 33x17]}
  - {group: canary-group, hidden: true, sizes: [173x59]}  # canary-comment
  - {group: open, name: canary-case, hidden: true, sizes: [61x179]}
  - {group: timed, large: true, sizes: [4099x4099]}
criteria:
  - {id: results, kind: correctness, points: 10, cases: [open, canary-case, canary-group]}
  - {id: unseen, kind: correctness, points: 7, cases: [173x59]}
  - {id: fast, kind: speed, points: 5, cases: timed, require: {measure: speedup_over_reference, full: 1, zero: 0.5}}
)";

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    EXPECT_FALSE(entry.is_symlink()) << entry.path();
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry.path());
  }
  return files;
}

std::vector<std::string> found_in(const fs::path& folder, const std::vector<std::string>& canaries) {
  const std::map<fs::path, std::string> files = files_in(folder);
  std::vector<std::string> found = canaries;
  std::erase_if(found, [&](const std::string& canary) {
    return std::ranges::none_of(files, [&](const auto& file) { return contains(file.second, canary); });
  });
  return found;
}

/// A course with a lab of its own, `mine`, which is `indexing` under another name.
class Handout : public ClassTest {
 protected:
  Handout() {
    for (const std::string name : {"lab.yaml", "oracle.cpp"})
      write("course/labs/mine/" + name, read_file(source_folder() / "labs/indexing" / name));
    write("course/labs/mine/README.md",
          "![tile](tile.svg) after [matmul](../matmul/README.md), see [CUDA](https://example.com/) and `f[i](x)`\n"
          "<!-- rubric -->\n<!-- /rubric -->\n");
    write("course/labs/mine/tile.svg", "<svg/>");
    write("course/labs/mine/notes.txt", "canary-notes");
    write("course/labs/mine/answer.h", "// canary-stray");
    write("course/rubrics/mine.yaml", kRubric);
    write("course/student_template/mine.cu", "void copy_matrix(const double*, double*, int, int) {}\n");
    for (const std::string name : {"baseline", "reference", "tuned"})
      write("course/reference/mine/" + name + ".cu", "#include \"shared.h\"\n// canary-" + name + right());
    write("course/reference/mine/shared.h", "// canary-header");
  }

  Ran make(const std::vector<std::string>& more = {}) const {
    std::vector<std::string> arguments{"handout", "--course", place("course"), "--lab", "mine", "--out", out_};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return gridmark(arguments);
  }
  /// As a student would, with a cache of their own.
  Ran as_student(const std::vector<std::string>& command, const fs::path& folder) const {
    std::vector<std::string> arguments{"/usr/bin/env", "GRIDMARK_CACHE=" + place("cache").string()};
    arguments.insert(arguments.end(), command.begin(), command.end());
    return run_command({.arguments = arguments, .folder = folder});
  }

  fs::path out_ = place("the handout");
};

TEST_F(Handout, HoldsNoSolutionOrHiddenCaseUntilAskedAndNoneAfterwards) {
  ASSERT_EQ(make().code, 0);
  const auto before = files_in(out_);
  for (const auto& canaries : {kHiddenCanaries, kSolutionCanaries, kPrivateCanaries})
    EXPECT_THAT(found_in(out_, canaries), IsEmpty());

  ASSERT_EQ(make({"--solutions"}).code, 0);
  EXPECT_EQ(found_in(out_, kHiddenCanaries), kHiddenCanaries);
  EXPECT_EQ(found_in(out_ / "solutions", kSolutionCanaries), kSolutionCanaries);
  EXPECT_THAT(found_in(out_, kPrivateCanaries), IsEmpty());

  ASSERT_EQ(make().code, 0);
  EXPECT_TRUE(files_in(out_) == before);
  EXPECT_FALSE(fs::exists(out_ / "solutions"));
}

TEST_F(Handout, OfTheShippedLabsHoldsNoneOfTheirAnswersInAnyForm) {
  ASSERT_EQ(gridmark({"handout", "--out", out_}).code, 0);
  std::string all;
  for (const auto& [path, content] : files_in(out_)) {
    all += content;
    EXPECT_THAT(path.extension().string(), Not(::testing::AnyOf(".ptx", ".cubin", ".fatbin", ".o"))) << path;
  }
  // Compiled kernels may be compressed. The only ones are the harness's, whose source is searched with all the rest.
  const std::string harness = read_file(build_folder() / "grader/harness_kernels.fatbin");
  const std::size_t at = all.find(harness);
  ASSERT_NE(at, std::string::npos);
  EXPECT_FALSE(contains(all.erase(at, harness.size()), harness.substr(0, 8)));

  int solutions = 0;
  for (const auto& [path, content] : files_in(source_folder() / "reference")) {
    // A line or two may be common knowledge, but not five in a row.
    const std::vector<std::string> lines = split(content.substr(content.find("__global__")), '\n');
    for (std::size_t i = 0; i + 5 <= lines.size(); i += 5) {
      std::string passage;
      for (std::size_t j = i; j < i + 5; ++j) passage += lines[j] + "\n";
      EXPECT_TRUE(passage.size() < 150 || memmem(all.data(), all.size(), passage.data(), passage.size()) == nullptr)
          << path << "\n"
          << passage;
    }
    ++solutions;
  }
  EXPECT_GE(solutions, 24);
  for (const auto& [path, content] : files_in(out_ / "kit/share/gridmark/rubrics")) {
    EXPECT_THAT(content, Not(HasSubstr("hidden"))) << path;
    EXPECT_TRUE(fs::exists(out_ / fs::path(path).replace_extension("cu"))) << path;
  }
}

TEST_F(Handout, ChecksFromAZipThatLostItsModesAndSaysWhatRemains) {
  ASSERT_EQ(make().code, 0);
  for (const char* program : {"gridmark", "kit/bin/gridmark"}) fs::permissions(out_ / program, fs::perms::owner_read);
  write_file(out_ / "mine.cu", right());
  const Ran ran = as_student({"bash", "gridmark", "check", "mine.cu", "--backend", "sim"}, out_);
  EXPECT_EQ(ran.code, 0);
  EXPECT_THAT(ran.output, HasSubstr("10 of 10"));
  EXPECT_THAT(ran.output, HasSubstr("left for the staff's run, which can change the score: 2 hidden cases (which alone "
                                    "decide 7 points), 1 large case and speed (5 points)\n"));

  const Ran staff = gridmark({"check", out_ / "mine.cu", "--course", place("course"), "--backend", "sim"});
  EXPECT_THAT(staff.output, HasSubstr("17 of 17"));
  EXPECT_THAT(staff.output, HasSubstr("left for a run on a GPU, which can change the score: 1 large case and speed"));
}

TEST_F(Handout, HasPipBuildOnceWhereItsProgramCannotRun) {
  ASSERT_EQ(make().code, 0);
  fs::create_directory(place("good"));
  for (const char* part : {"bin", "lib"})
    fs::copy(out_ / "kit" / part, place("good") / part, fs::copy_options::recursive);
  write_file(out_ / "kit/bin/gridmark", std::string("\177ELF\0for another processor", 26));
  // A real build would take minutes.
  fs::permissions(write("tools/python3", R"(#!/bin/sh
[ "$3" = install ] || exit 0
while [ "$1" != --target ]; do shift; done
[ -f "$3/pyproject.toml" ] && echo compiling && cp -R ../good "$2"
)"),
                  fs::perms::owner_all);
  const Ran first = as_student({"sh", "-c", "PATH=$PWD/../tools:$PATH ./gridmark labs"}, out_);
  EXPECT_EQ(first.code, 0);
  EXPECT_THAT(first.output, HasSubstr("compiling"));
  const Ran second = as_student({"./gridmark", "labs"}, out_);
  EXPECT_THAT(second.output, HasSubstr("copy_matrix"));
  EXPECT_THAT(second.output, Not(HasSubstr("compiling")));
}

TEST_F(Handout, MendsACacheThatWasPartlyDeleted) {
  ASSERT_EQ(make().code, 0);
  const Ran ran = as_student(
      {"sh", "-c", "./gridmark --version && rm \"$GRIDMARK_CACHE\"/kits/*/*/bin/gridmark && ./gridmark labs"}, out_);
  EXPECT_EQ(ran.code, 0) << ran.output;
}

TEST_F(Handout, NamesACacheOnADiskThatRunsNothing) {
  ASSERT_EQ(make().code, 0);
  fs::create_directory(place("cache"));
  const auto on_such_a_disk = [&](const std::string& command) {
    return as_student({"unshare", "-rm", "sh", "-c", "mount -t tmpfs -o noexec none \"$GRIDMARK_CACHE\" && " + command},
                      out_);
  };
  if (on_such_a_disk("true").code != 0) GTEST_SKIP() << "this user cannot mount";
  for (const char* command : {"./gridmark doctor", "kit/bin/gridmark check mine.cu"}) {
    const Ran ran = on_such_a_disk(command);
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.output, HasSubstr("(noexec); set GRIDMARK_CACHE"));
  }
}

TEST_F(Handout, RefusesTheStaffsCommands) {
  ASSERT_EQ(make().code, 0);
  write("class/s1/mine.cu", right());
  for (const char* command : {"grade ../class --out ../run --backend sim", "gradescope --lab mine --out ../a.zip",
                              "validate", "handout --solutions --out ../again"}) {
    const Ran ran = as_student({"sh", "-c", std::string("./gridmark ") + command}, out_);
    EXPECT_EQ(ran.code, 2) << command;
    EXPECT_THAT(ran.output, HasSubstr("this is the students' gridmark")) << command;
  }
}

TEST_F(Handout, BuildsNothingForAFaultOfTheMachinesCompilers) {
  ASSERT_EQ(make().code, 0);
  const Ran ran = as_student({"NVCC_CCBIN=/bin/false", "./gridmark", "doctor"}, out_);
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("/bin/false does not compile C++"));
  EXPECT_THAT(ran.output, Not(::testing::AnyOf(HasSubstr("Building one"), HasSubstr("fetching"))));
}

TEST(HostedMachines, AreToldApartByProcessorAndCLibrary) {
  std::string program = read_file(build_folder() / "bin/gridmark").substr(0, 64);
  program[18] = 62;
  program += std::string("\0GLIBC_2.2.5\0GLIBC_2.35\0", 24);
  EXPECT_EQ(hosted_obstacle(program), std::nullopt);
  program += std::string("GLIBC_2.38\0GLIBC_2.4\0", 21);
  EXPECT_EQ(hosted_obstacle(program), "it needs glibc 2.38, and Ubuntu 22.04 has 2.35");
  program[18] = static_cast<char>(183);
  EXPECT_EQ(hosted_obstacle(program), "it is not for x86-64");
}

TEST(HostedMachines, RunThisBuild) {
#if !defined(__x86_64__) || __GLIBC_PREREQ(2, 37)
  GTEST_SKIP() << "only the packages of such a machine do";
#endif
  EXPECT_EQ(hosted_obstacle(read_file(build_folder() / "bin/gridmark")), std::nullopt);
}

TEST_F(Handout, ItsSourceConfiguresAndHasEveryHeaderThatItIncludes) {
  ASSERT_EQ(make().code, 0);
  const fs::path source = out_ / "kit/share/gridmark/source";
  int includes = 0;
  for (const auto& [path, content] : files_in(source)) {
    if (path.extension() != ".cpp" && path.extension() != ".h") continue;
    for (const std::string& line : split(content, '\n')) {
      // The project's own headers are named with their folder.
      if (!line.starts_with("#include \"") || !contains(line, "/")) continue;
      const std::string header = split(line, '"')[1];
      EXPECT_TRUE(fs::exists(source / "grader" / header) || fs::exists(source / header)) << path << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 100);
  const Ran ran = as_student({"bash", "-c", "source scripts/setup.sh && configure"}, source);
  EXPECT_EQ(ran.code, 0) << ran.output;
}

TEST_F(Handout, ItsNotebookInstallsFromAnUploadedZip) {
  ASSERT_EQ(make().code, 0);
  const std::string notebook = read_file(out_ / "labs.ipynb");
  EXPECT_EQ(read_notebook(notebook).files.at("mine.cu"), read_file(out_ / "mine.cu"));
  write("colab/cell.py",
        json::parse(notebook)["cells"][1]["source"].get<std::string>() + "os.system('gridmark labs')\n");
  const Ran without = as_student({"python3", "cell.py"}, place("colab"));
  EXPECT_THAT(without.output, HasSubstr("FileNotFoundError: Put the handout's zip in"));

  ASSERT_EQ(as_student({"python3", "-m", "zipfile", "-c", "upload.zip", out_}, place("colab")).code, 0);
  ASSERT_EQ(as_student({"python3", "-m", "zipfile", "-c", "my-work.zip", "cell.py"}, place("colab")).code, 0);
  const Ran ran = as_student({"python3", "cell.py"}, place("colab"));
  EXPECT_EQ(ran.code, 0) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("copy_matrix"));
}

TEST_F(Handout, ItsTextHasTheRubricAndNoDeadLinks) {
  ASSERT_EQ(make().code, 0);
  const std::string text = read_file(out_ / "labs/mine/README.md");
  EXPECT_THAT(text, HasSubstr("![tile](tile.svg) after matmul, see [CUDA](https://example.com/) and `f[i](x)`\n"));
  EXPECT_THAT(text, HasSubstr("33x17"));
  EXPECT_TRUE(fs::exists(out_ / "labs/mine/tile.svg"));

  fs::remove(place("course/labs/mine/README.md"));
  ASSERT_EQ(make().code, 0);
  EXPECT_FALSE(fs::exists(out_ / "labs/mine"));
}

TEST_F(Handout, LosesNobodysFiles) {
  write_file(out_ / "README.md", "mine");
  EXPECT_THAT(make().output, HasSubstr("not an earlier handout"));
  EXPECT_THAT(files_in(out_), ElementsAre(std::pair("README.md", "mine")));

  fs::rename(out_ / "README.md", place("syllabus.md"));
  ASSERT_EQ(make().code, 0);
  fs::rename(place("syllabus.md"), out_ / "syllabus.md");
  ASSERT_EQ(make().code, 0);
  EXPECT_EQ(read_file(out_ / "syllabus.md"), "mine");

  write_file(out_ / "mine.cu", right());
  EXPECT_THAT(make().output, HasSubstr("mine.cu was edited, and stays as it is"));
  EXPECT_EQ(read_file(out_ / "mine.cu"), right());

  write("course/student_template/mine.cu", "// a corrected stub\n");
  const auto before = files_in(out_);
  const Ran ran = make({"--solutions"});
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("mine.cu is not as the earlier handout left it"));
  EXPECT_TRUE(files_in(out_) == before);
}

TEST_F(Handout, NeedsAVisibleCase) {
  write("course/rubrics/mine.yaml", R"({version: 1, lab: mine, cases: {group: all, hidden: true, sizes: 3x5},
criteria: {id: results, kind: correctness, points: 1}})");
  const Ran ran = make();
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.output, HasSubstr("every case is hidden or large"));
  EXPECT_FALSE(fs::exists(out_));
}

TEST_F(Handout, TheGradescopeZipOfACoursesLabGradesItsHiddenCases) {
  ASSERT_EQ(gridmark({"gradescope", "--course", place("course"), "--lab", "mine", "--out", place("a.zip")}).code, 0);
  visit_tree(place("a.zip"), [&](const TreeEntry& entry) {
    fs::permissions(write("unpacked/" + entry.path.string(), entry.read(entry.bytes)), fs::perms::owner_all);
  });
  EXPECT_THAT(found_in(place("unpacked"), kSolutionCanaries), IsEmpty());
  std::vector<std::string> command = gridmark_command({"check", write("mine.cu", right()), "--backend", "sim"});
  *std::ranges::find(command, (build_folder() / "bin/gridmark").string()) = place("unpacked/kit/bin/gridmark");
  EXPECT_THAT(run_to_end({.arguments = command}, std::chrono::minutes(10)).output, HasSubstr("17 of 17"));
}

}  // namespace
}  // namespace gridmark::testing
