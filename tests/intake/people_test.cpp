#include <gmock/gmock.h>

#include "people/roster.h"
#include "support/errors.h"
#include "support/moment.h"

namespace gridmark {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string described(const std::string& csv) {
  const TempFolder folder;
  write_file(folder.path() / "roster.csv", csv);
  try {
    std::string text;
    for (const Person& person : read_roster(folder.path() / "roster.csv").people)
      text += person.name + "/" + person.ids.at(0) + " ";
    return text;
  } catch (const SetupError& error) {
    return error.what();
  }
}

TEST(Roster, ReadsTheSameHoweverItWasSaved) {
  for (const char* saved : {"name,id\n\"Sample, A\",1\nÉchantillon B,2\n",
                            "\xef\xbb\xbfNAME;Student ID\r\nSample, A;1\r\n;\r\nÉchantillon B;2",
                            "Class list, spring\t\n\nName\tid\t\nSample, A\t 1 \t\nÉchantillon B\t2\t\n",
                            "sep=;\rid;full_name\r1;\"Sample, A\"\r2;E\u0301chantillon B\r"}) {
    EXPECT_EQ(described(saved), "Sample, A/1 Échantillon B/2 ") << saved;
  }
}

TEST(Roster, JoinsAFirstAndALastName) {
  EXPECT_EQ(described("First name,Last name,id\nSample,A,1\n"), "Sample A/1 ");
  EXPECT_EQ(described("Name,Surname,id\nSample,A,1\n"), "Sample A/1 ");
}

TEST(Roster, NamesWhatIsWrongWithIt) {
  EXPECT_THAT(described("name,id\n\xc9"
                        "chantillon,2\n"),
              HasSubstr("CSV UTF-8"));
  EXPECT_THAT(described("a,b\n1,2\n"), HasSubstr("no header row with a column for names or ids"));
  EXPECT_THAT(described("name,id\n\nSample, A,1\n"), HasSubstr("row 3: it has more cells"));
  EXPECT_THAT(described("name,id\nSample A,1\n\"Sample B,2\nSample C,3\n"), HasSubstr("quote"));
  EXPECT_THAT(described("name,id\n"), HasSubstr("no one under it"));
}

TEST(Matching, GoesByIdThenByANameThatIsUniqueOnBothSides) {
  const std::vector<Person> sheet{{"Sample, Renamed", {"#0041"}},
                                  {"Prénom, Zoë", {"50"}},
                                  {"Twin, A", {"51"}},
                                  {"Twin, A", {"52"}},
                                  {"Only, One", {"53"}}};
  const std::vector<Person> run{{"sampleold", {"41"}}, {"zoe prenom"}, {"A Twin"},  {"twina", {"52"}},
                                {"One Only"},          {"onlyone"},    {"Stranger"}};
  EXPECT_THAT(match_people(run, sheet), ElementsAre(0, 1, std::nullopt, 3, std::nullopt, std::nullopt, std::nullopt));
}

TEST(Csv, KeepsTextFromBeingAFormula) {
  EXPECT_EQ(csv_line({"=1+1", "@a", "-2+cmd", "-2.5", "-", "a,\"b\"", "x;=1", ""}),
            "'=1+1,'@a,'-2+cmd,-2.5,-,\"a,\"\"b\"\"\",\"x;=1\",\n");
}

TEST(Numbers, TakeEitherDecimalMarkButNoThousands) {
  EXPECT_EQ(parse_number(" 7,5"), 7.5);
  EXPECT_EQ(parse_number("-7.25"), -7.25);
  for (const char* text : {"1,000", "nan", "7 pts", ""}) EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

TEST(Moments, CompareAcrossZonesAndRefuseAmbiguousDates) {
  EXPECT_EQ(parse_moment("2031-03-05T05:00:00Z")->since(*parse_moment("2031-03-04 23:59 -05:00")).count(), 60);
  EXPECT_EQ(to_text(*parse_moment("2031-03-04")), "2031-03-04 23:59:59");
  for (const char* text : {"03/04/2031", "2031-02-30 10:00", "2031-03-04 25:00"})
    EXPECT_FALSE(parse_moment(text)) << text;
}

}  // namespace
}  // namespace gridmark
