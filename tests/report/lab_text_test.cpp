// With GRIDMARK_UPDATE_TEXTS=1 in the environment, these tests first rewrite the shipped texts from their rubrics.
#include "report/lab_text.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

#include "common/places.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* kText = "before\n<!-- rubric -->\nstale\n<!-- /rubric -->\nafter\n";

std::string written_from(const std::string& yaml, const std::string& text = kText) {
  const TempFolder folder;
  write_file(folder.path() / "rubric.yaml", "version: 1\nlab: heat-global\n" + yaml);
  const Lab lab = load_lab(source_folder() / "labs/heat-global");
  return with_rubric(text, lab, load_rubric(folder.path() / "rubric.yaml", lab));
}

constexpr const char* kRubric = R"(
tolerance: {largest: 11, rms: 2.5}
limits: {million_instructions: 77}
manual_points: 9
late: {due: 2031-03-04 23:59, percent_per_day: 10}
cases:
  - {group: open, sizes: [5x7, 9x7], with: {steps: 2}}
  - {group: open, name: long, sizes: [8x8], with: {steps: 900}, in_simulator: {steps: 3}}
  - {group: secret, hidden: true, sizes: [41x43], with: {steps: 2}}
  - {group: big, large: true, sizes: [999x999], with: {steps: 4}}
criteria:
  - {id: results, kind: correctness, points: 12.5, title: "a | <b>\nc"}
  - id: tiled
    kind: technique
    points: 20
    cases: [long, secret]
    require: [{measure: load_waste, full: 1.5, zero: 3}, {measure: launches, full: 2, zero: 8}]
  - {id: fast, kind: speed, points: 5, extra: true, cases: big, require: {measure: speedup_over_reference, full: 2, zero: 1}}
)";

TEST(LabText, GivesEveryNumberOfTheRubric) {
  const std::string text = written_from(kRubric);
  EXPECT_THAT(text, ContainsRegex("tiled . 20 . at most 1.5 [^|]*no points at 3 or more[^|]*at most 2 [^|]* at 8 or"));
  EXPECT_THAT(text, ContainsRegex("fast . 5 extra . at least 2 [^|]*no points at 1 or less"));
  for (const char* part :
       {"more than 11 units", "may not pass 2.5", "77 million", "marks | 9 |", "10% a day", "2031-03-04 23:59",
        "| open | 5x7,steps=2; 9x7,steps=2; long (8x8, steps=900, in the simulator steps=3) |",
        "| big (sampled, and whole on a GPU) | 999x999,steps=4 |"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(LabText, OnlyCountsHiddenCases) {
  const std::string text = written_from(kRubric);
  EXPECT_THAT(text, HasSubstr("| long; 1 hidden case |"));
  EXPECT_THAT(text, HasSubstr("adds 1 hidden case."));
  EXPECT_THAT(text, Not(ContainsRegex("41|43|secret")));
}

TEST(LabText, KeepsATitleInItsCell) { EXPECT_THAT(written_from(kRubric), HasSubstr(R"(| a \| \<b\> c | 12.5 |)")); }

TEST(LabText, ChangesOnlyWhatIsBetweenTheMarks) {
  const std::string text = written_from(kRubric);
  EXPECT_THAT(text, StartsWith("before\n<!-- rubric -->\n"));
  EXPECT_THAT(text, EndsWith("\n<!-- /rubric -->\nafter\n"));
  EXPECT_THAT(text, Not(HasSubstr("stale")));
  EXPECT_EQ(written_from(kRubric, text), text);
  EXPECT_EQ(written_from(kRubric, "no marks\n"), "no marks\n");
  EXPECT_THROW(written_from(kRubric, "<!-- rubric -->\nthe rest of the text\n"), SetupError);
}

TEST(LabText, KeepsWindowsLineEnds) {
  std::string text = written_from(kRubric, "before\r\n<!-- rubric -->\r\nstale\r\n<!-- /rubric -->\r\nafter\r\n");
  EXPECT_THAT(text, Not(ContainsRegex("[^\r]\n")));
  std::erase(text, '\r');
  EXPECT_EQ(text, written_from(kRubric));
}

std::vector<std::string> shipped_labs() {
  std::vector<std::string> ids;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_folder() / "labs")) {
    if (fs::exists(entry.path() / "lab.yaml")) ids.push_back(entry.path().filename());
  }
  std::ranges::sort(ids);
  return ids;
}

class ShippedText : public ::testing::TestWithParam<std::string> {
 protected:
  const Lab lab_ = load_lab(source_folder() / "labs" / GetParam());
  const Rubric rubric_ = load_rubric(source_folder() / "rubrics" / (GetParam() + ".yaml"), lab_);
  const fs::path file_ = lab_.folder / "README.md";
};

TEST_P(ShippedText, AgreesWithItsRubricAndItsLab) {
  if (std::getenv("GRIDMARK_UPDATE_TEXTS") != nullptr) write_file(file_, with_rubric(read_file(file_), lab_, rubric_));
  const std::string text = read_file(file_);
  EXPECT_THAT(text, HasSubstr("<!-- rubric -->"));
  EXPECT_EQ(text, with_rubric(text, lab_, rubric_)) << "run this test with GRIDMARK_UPDATE_TEXTS=1 to rewrite the text";
  EXPECT_THAT(text, HasSubstr(lab_.functions[0].signature()));
}

TEST_P(ShippedText, HasNoHiddenSize) {
  const std::string text = read_file(file_);
  for (const Case& c : rubric_.cases) {
    if (!c.hidden) continue;
    std::string pattern = "[^0-9]";
    for (const char letter : lab_.functions[0].size_name(c.values))
      pattern += letter == 'x' ? " ?x ?" : std::string(1, letter);
    EXPECT_THAT(text, Not(ContainsRegex(pattern + "[^0-9]")));
  }
}

TEST_P(ShippedText, IsInTheContentsAndLinksOnlyToOtherTexts) {
  EXPECT_THAT(read_file(source_folder() / "labs/README.md"), HasSubstr("(" + GetParam() + "/README.md)"));
  const std::string text = read_file(file_);
  for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
    const std::string target = text.substr(at + 2, text.find(')', at) - at - 2);
    EXPECT_THAT(target, ::testing::MatchesRegex(R"(\.\./([a-z-]+/)?README\.md)"));
    EXPECT_TRUE(fs::exists(lab_.folder / target)) << target;
  }
}

INSTANTIATE_TEST_SUITE_P(Labs, ShippedText, ::testing::ValuesIn(shipped_labs()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace gridmark::testing
