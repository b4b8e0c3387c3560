#include "cuda/compile/source.h"

#include <gmock/gmock.h>

#include "cuda/compile/diagnostics.h"

namespace gridmark {
namespace {

std::vector<int> swallowing_lines(const std::string& text) {
  std::vector<int> lines;
  for (const Finding& warning : swallowed_lines({"a.cu", text})) lines.push_back(warning.line);
  return lines;
}

TEST(Comment, ThatSwallowsALineOfCodeIsNamed) {
  EXPECT_THAT(swallowing_lines("int a;\n// see C:\\labs\\ \r\nint b;\n"), ::testing::ElementsAre(2));
  for (const char* text :
       {"// a \\\n// b\nint c;", "// a \\\n\nint c;", "#define A \"//\" \\\n  1", "/* // \\\n*/ int a;", "// \\"})
    EXPECT_THAT(swallowing_lines(text), ::testing::IsEmpty()) << text;
}

TEST(Comment, InBig5OrShiftJisEndsWithItsLine) {
  EXPECT_EQ(with_comments_ended("// \xa6\xa8\xa5\x5c\r\nf(); // \x95\x5c\ng();"),
            "// \xa6\xa8\xa5.\r\nf(); // \x95.\ng();");
  EXPECT_EQ(with_comments_ended("// é\\\nf();"), "// é\\\nf();");
}

TEST(BareCode, LeavesOutCommentsAndLayoutButNotStrings) {
  EXPECT_EQ(bare_code("\xef\xbb\xbfint a; // one\r\n/* two */ f(\"// \\\" b\", '\"');"), "inta;f(\"// \\\" b\",'\"');");
}

TEST(CompilerOutput, ThatNamesNoPlaceIsNoErrorOfTheSubmissions) {
  EXPECT_THAT(compiler_findings("gcc: fatal error: Killed signal terminated program cc1plus\n", {"a.cu"}),
              ::testing::IsEmpty());
}

}  // namespace
}  // namespace gridmark
