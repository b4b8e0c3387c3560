#include "cli/class_test.h"

namespace gridmark::testing {
namespace {

class WholeTerm : public ClassTest {
 protected:
  void set_course(const std::string& due) const {
    write("course/course.yaml",
          "# a private remark\nattempt: best\nslip_days: 1\nlate: {percent_per_day: 50}\nlabs:\n"
          "- {lab: transpose, due: 2031-02-25 12:00}\n- {lab: indexing, column: Week 2, due: " +
              due + "}\n");
  }
  Ran hand_out(const std::vector<std::string>& more) const {
    std::vector<std::string> arguments{"handout", "--out", place("out")};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return gridmark(arguments);
  }
  std::string text(const std::string& file) const { return read_file(place(file)); }
};

TEST_F(WholeTerm, IsGradedByItsCopyOfTheCourseUntilAChangeIsTakenIn) {
  set_course("2031-03-04");
  write("course/rubrics/indexing.yaml", read_file(rubric_));
  write("class/Lab_sa1_attempt_2031-03-05-12-00-00_indexing.cu", right());
  ASSERT_EQ(gridmark({"grade", download_, "--out", place("run"), "--backend", "sim", "--course", place("course")}).code,
            0);
  write("class/Lab_sa1_attempt_2031-03-05-13-00-00_indexing.cu", half_right());
  EXPECT_THAT(gridmark({"grade", download_, "--out", place("run"), "--backend", "sim"}).output,
              HasSubstr("1 pass, 1 fail, 0 unjudged (1 run now)"));
  EXPECT_THAT(text("run/feedback/sa1.txt"), HasSubstr("indexing.cu: pass"));
  EXPECT_THAT(text("run/feedback/sa1.txt"),
              HasSubstr("1 slip day used, 0% off\ngrade: 10 of 10\n\nslip days left: 0 of 1"));

  set_course("2031-03-03");
  const Ran stale = gridmark({"export", place("run"), "--format", "csv", "--out", "-"});
  EXPECT_THAT(stale.output, HasSubstr("student,name,Week 2,Week 2 max,note\nsa1,,10,10,\n"));
  EXPECT_THAT(stale.output, HasSubstr("course.yaml is not what this run was graded by"));
  const Ran resumed = gridmark({"resume", place("run"), "--backend", "sim", "--course", place("course")});
  EXPECT_THAT(resumed.output, HasSubstr("sa1 indexing: 10 -> 5"));
  EXPECT_THAT(resumed.output, HasSubstr("(0 run now)"));
}

TEST_F(WholeTerm, AWeekJoinsTheHandoutAndKeepsTheWeeksBefore) {
  set_course("2031-03-04");
  ASSERT_EQ(hand_out({"--course", place("course"), "--lab", "transpose", "--solutions"}).code, 0);
  EXPECT_THAT(text("out/kit/share/gridmark/course.yaml"),
              Not(::testing::AnyOf(HasSubstr("indexing"), HasSubstr("private"))));
  write("out/transpose.cu", "// my work");

  const Ran added = hand_out({"--lab", "wave", "--lab", "matmul"});
  EXPECT_THAT(added.output,
              HasSubstr("3 labs (transpose as before), WITH the solutions and the hidden cases of transpose\n"));
  EXPECT_THAT(text("out/README.md"), HasSubstr("(labs/transpose/README.md) | 2031-02-25 12:00 |\n| `matmul.cu`"));
  EXPECT_THAT(text("out/labs/README.md"), HasSubstr("| 3 | [wave](wave/README.md) |"));
  EXPECT_THAT(text("out/labs/README.md"), Not(HasSubstr("laplacian")));
  EXPECT_THAT(text("out/labs.ipynb"), HasSubstr("%%writefile transpose.cu"));
  EXPECT_THAT(text("out/labs.ipynb"), Not(HasSubstr("my work")));

  ASSERT_EQ(hand_out({"--course", place("course")}).code, 0);
  EXPECT_EQ(text("out/transpose.cu"), "// my work");
  for (const char* file : {"indexing.cu", "wave.cu", "kit/share/gridmark/rubrics/wave.yaml", "solutions/transpose"})
    EXPECT_TRUE(fs::exists(place("out") / file)) << file;
  EXPECT_FALSE(fs::exists(place("out/solutions/indexing")));

  EXPECT_THAT(hand_out({"--lab", "indexing", "--only"}).output,
              HasSubstr("transpose.cu is not as the earlier handout left it"));
  fs::remove(place("out/transpose.cu"));
  ASSERT_EQ(hand_out({"--lab", "indexing", "--only"}).code, 0);
  EXPECT_FALSE(fs::exists(place("out/solutions")) || fs::exists(place("out/wave.cu")));
}

}  // namespace
}  // namespace gridmark::testing
