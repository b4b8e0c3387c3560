#include "lab/rubric.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "common/places.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

const std::string kRubric = R"(version: 1
lab: heat-global
tolerance: {largest: 16}
cases:
  - {group: small, sizes: [33x17, 3x3], with: {steps: [1, 2]}}
  - {group: big, large: true, sizes: [4097x4097], with: {steps: 3}}
criteria:
  - {id: results, kind: correctness, points: 50}
  - id: tiled
    kind: technique
    points: 20
    cases: small
    require: {measure: loads_per_point, full: 2, zero: 4}
)";

Lab lab_named(const std::string& id) { return load_lab(source_folder() / "labs" / id); }

Rubric load(const std::string& text) {
  const TempFolder folder;
  write_file(folder.path() / "mine.yaml", text);
  return load_rubric(folder.path() / "mine.yaml", lab_named("heat-global"));
}

std::string error_after(const std::string& old_text, const std::string& new_text) {
  try {
    load(std::string(kRubric).replace(kRubric.find(old_text), old_text.size(), new_text));
  } catch (const SetupError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Rubric, ExpandsGroupsSmallestFirst) {
  const Rubric rubric = load(kRubric);
  ASSERT_EQ(rubric.cases.size(), 3);
  EXPECT_EQ(rubric.cases[0].name, "3x3,steps=2");
  EXPECT_EQ(rubric.cases[1].name, "33x17,steps=1");
  EXPECT_TRUE(rubric.cases[1].counted);
  EXPECT_TRUE(rubric.cases[2].large);
  EXPECT_EQ(rubric.tolerance.largest, 16);
  EXPECT_THAT(rubric.criteria[0].cases, ::testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(rubric.criteria[1].cases, ::testing::ElementsAre(0, 1));
}

TEST(Rubric, ReadsTheSameWithABomAndCrlf) {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : kRubric) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(load(saved).criteria.at(1).points, 20);
}

TEST(Rubric, MistakesNameTheFileTheLineAndTheFix) {
  struct Mistake {
    const char *old_text, *new_text, *place, *fix;
  };
  for (const auto& [old_text, new_text, place, fix] : std::initializer_list<Mistake>{
           {"tolerance", "tolerence", "mine.yaml:3", "did you mean `tolerance`?"},
           {"points: 20", "points: twenty", "mine.yaml:11", "number"},
           {"points: 20", "points: -1", "mine.yaml:11", "0"},
           {"33x17", "33", "mine.yaml:5", "nx x ny"},
           {"3x3]", "2x3]", "mine.yaml:5", "at least 3"},
           {"4097x4097", "65000x65000", "mine.yaml:6", "smaller size"},
           {"large: true, ", "", "mine.yaml:6", "large: true"},
           {", with: {steps: 3}", "", "mine.yaml:6", "steps"},
           {"cases: small", "cases: smal", "mine.yaml:12", "did you mean `small`?"},
           {"kind: correctness,", "kind: safety, cases: big,", "mine.yaml:8", "name a small case too"},
           {"kind: technique", "kind: style", "mine.yaml:10", "correctness, safety, technique, speed"},
           {"loads_per_point", "load_per_point", "mine.yaml:13", "did you mean `loads_per_point`?"},
           {"id: tiled", "id: results", "mine.yaml:9", "rename"},
           {"    kind: technique", "\tkind: technique", "mine.yaml:10", ""}}) {
    EXPECT_THAT(error_after(old_text, new_text),
                ::testing::AllOf(::testing::HasSubstr(place), ::testing::HasSubstr(fix)))
        << new_text;
  }
}

TEST(ShippedRubrics, PutEachAxisJustEitherSideOfEachTile) {
  for (const fs::directory_entry& file : fs::directory_iterator(source_folder() / "rubrics")) {
    if (file.path().extension() != ".yaml") continue;
    const Lab lab = lab_named(file.path().stem());
    const Rubric rubric = load_rubric(file.path(), lab);
    for (const std::size_t axis : lab.functions[0].size) {
      for (const int tile : {8, 16, 32, 64}) {
        for (const int remainder : {tile - 1, 0, 1}) {
          EXPECT_TRUE(std::ranges::any_of(rubric.cases,
                                          [&](const Case& c) {
                                            const int extent = static_cast<int>(c.values[axis]);
                                            return !c.large && extent > 1 && extent % tile == remainder;
                                          }))
              << lab.id << ": no " << lab.functions[0].arguments[axis].name << " leaves " << remainder
              << " over tiles of " << tile;
        }
      }
    }
  }
}

}  // namespace
}  // namespace gridmark::testing
