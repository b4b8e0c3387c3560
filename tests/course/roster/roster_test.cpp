#include <gmock/gmock.h>

#include "course/roster/matching.h"
#include "course/roster/roster.h"
#include "support/datetime.h"
#include "support/errors.h"
#include "support/text.h"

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
      text += person.name + "/" + person.ids.at(0).text + " ";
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

TEST(Roster, PastALimitIsRefused) {
  const std::string wide = "name,id" + replaced(std::string(20000, 'x'), "x", ",c") + "\n";
  EXPECT_THAT(described(wide + replaced(std::string(10000, 'x'), "x", "a,1\n")), HasSubstr("2,000 columns"));
  EXPECT_THAT(described(wide.substr(0, 3001) + "\n" + replaced(std::string(10000, 'x'), "x", "a,1\n")),
              HasSubstr("4 million cells"));
  EXPECT_EQ(described("name,id" + std::string(20000, ',') + "\nA,1\n"), "A/1 ");
}

Person numbered(const std::string& name, const std::string& id) { return {name, {{IdKind::other, id}}}; }

TEST(Matching, GoesByIdThenByANameThatIsUniqueOnBothSides) {
  const std::vector<Person> sheet{numbered("Sample, Renamed", "#0041"),
                                  numbered("Prénom, Zoë", "50"),
                                  numbered("Twin, A", "51"),
                                  numbered("Twin, A", "52"),
                                  numbered("Only, One", "53"),
                                  numbered("Same, Name", "54")};
  const std::vector<Person> run{numbered("sampleold", "41"), {"zoe prenom"}, {"A Twin"},
                                numbered("twina", "52"),     {"One Only"},   {"onlyone"},
                                numbered("Name Same", "99")};
  EXPECT_THAT(match_people(run, sheet), ElementsAre(0, 1, std::nullopt, 3, std::nullopt, std::nullopt, std::nullopt));
}

TEST(Text, ForATerminalOrXmlHasNoControlCharacterOfAnyKind) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\t\u009b\x9b\u202e\uffff\xc3 é"), "a?[2J\n\t?????????? é");
}

TEST(WrittenTimes, AreReadInEitherOrderAndInSeveralLanguages) {
  for (const char* text :
       {"Mar 4, 2031 905 PM", "4 March 2031 2105", "Tuesday, 4 March 2031, 9:05\u202fPM",
        "Tuesday, March 4, 2031, 9:05 p.m.", "Dienstag, 4. März 2031, 21:05", "mardi 4 mars 2031, 21:05",
        "martes, 4 de marzo de 2031, 21:05", "04.03.2031 21:05", "2031/03/04 21:05:00"}) {
    EXPECT_EQ(parse_written_time(text), parse_moment("2031-03-04 21:05")) << text;
  }
  EXPECT_EQ(parse_written_time("13/03/2031 12:05 AM"), parse_moment("2031-03-13 00:05"));
  EXPECT_EQ(parse_written_time("mar. 4 févr. 2031 21h05"), parse_moment("2031-02-04 21:05"));
  for (const char* text : {"04/03/2031 21:05", "4 jui 2031 21:05", "30 February 2031 21:05", "Mar 4, 2031", "-"})
    EXPECT_EQ(parse_written_time(text), std::nullopt) << text;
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
