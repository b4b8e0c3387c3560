#include "report/sarif.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/places.h"

namespace gridmark {
namespace {

nlohmann::json sarif_run(const FileFindings& file) {
  return nlohmann::json::parse(sarif_log({file}, testing::source_folder() / "grader/report/explanations"))["runs"][0];
}

TEST(Sarif, HasColumnsRelatedLocationsAndRulesWithHelp) {
  const Source source{.text = "\t/*😀*/ tile[0] = 1;\n", .headers = {{"a b.cuh", "\nx = tile[1];\n"}}};
  const nlohmann::json run = sarif_run({"src/lab.cu",
                                        source,
                                        {{.message = "no line"},
                                         {.kind = FindingKind::race,
                                          .line = 1,
                                          .other_line = 2,
                                          .subject = "tile",
                                          .message = "writes {1, 2}",
                                          .other_label = "calls f[1](2)",
                                          .other_file = "a b.cuh"}}});
  EXPECT_EQ(run["columnKind"], "utf16CodeUnits");
  EXPECT_FALSE(run["results"][0]["locations"][0]["physicalLocation"].contains("region"));
  const nlohmann::json& race = run["results"][1];
  EXPECT_EQ(race["message"]["text"], "writes {{1, 2}}");
  EXPECT_EQ(race["locations"][0]["physicalLocation"]["region"],
            nlohmann::json({{"startLine", 1}, {"startColumn", 9}, {"endColumn", 16}}));
  const nlohmann::json& other = race["relatedLocations"][0];
  EXPECT_EQ(other["id"], 0);
  EXPECT_EQ(other["physicalLocation"]["artifactLocation"]["uri"], "src/a%20b.cuh");
  EXPECT_EQ(other["physicalLocation"]["region"]["startColumn"], 5);
  EXPECT_EQ(other["message"]["text"], "calls f\\[1\\](2)");
  const nlohmann::json& rule = run["tool"]["driver"]["rules"][race["ruleIndex"].get<int>()];
  EXPECT_EQ(rule["id"], race["ruleId"]);
  EXPECT_THAT(rule["help"]["text"].get<std::string>(), ::testing::HasSubstr("__syncthreads()"));
  EXPECT_EQ(run["invocations"][0]["executionSuccessful"], true);
}

TEST(Sarif, DoesNotLetAnInternalErrorLookLikeAPass) {
  const nlohmann::json run = sarif_run({.main_file = "lab.cu", .internal_errors = {"the disk is full"}});
  EXPECT_EQ(run["results"], nlohmann::json::array());
  EXPECT_EQ(run["invocations"][0]["executionSuccessful"], false);
}

}  // namespace
}  // namespace gridmark
