#include "report/result_json.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/places.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;

/// Sets every member that the JSON holds.
Result result_with_every_key() {
  Counters counters{.global_loads = {1, 2, 3, 4}, .shared_stores = {5, 6, 7, 8}, .launches = 9, .shared_atomics = 10};
  const CaseResult timed{.name = "timed",
                         .hidden = true,
                         .verdict = Verdict::too_slow,
                         .in_simulator = Outcome::right,
                         .on_gpu = Outcome::too_slow,
                         .counters = LineCounters{{0, {}}, {12, counters}},
                         .timing = Timing{TimingStatus::measured, "", {0.3, 0.01, 9}, {0.7, 0, 9}, {1.9, 0, 9}},
                         .resized_to = "3x3",
                         .output = "printed \x1b\n",
                         .settings = {{"rows", 5, 5}, {"cols", 3, 3}, {"steps", 100, 2}, {"r", 0.19, 0.19}},
                         .start = "plate"};
  const CaseResult untimed{.name = "untimed", .timing = Timing{TimingStatus::forfeited, "it cheats"}};
  const CriterionResult fast{.id = "fast",
                             .title = "is fast",
                             .kind = CriterionKind::speed,
                             .status = CriterionStatus::partial,
                             .points = 2.51,
                             .worth = 5,
                             .extra = true,
                             .detail = "half",
                             .hint = "tile",
                             .measurements = {{{Measure::speedup_over_baseline, 2, 1}, "timed", 1.5}}};
  const Finding race{.kind = FindingKind::race,
                     .severity = Severity::warning,
                     .line = 3,
                     .other_line = 4,
                     .subject = "tile",
                     .message = "two threads race",
                     .help = "add a barrier",
                     .case_name = "timed",
                     .count = 1ULL << 40,
                     .cases = 2,
                     .label = "writes",
                     .other_label = "reads",
                     .symptom = Symptom::on_seams,
                     .note = "odd sizes",
                     .file = "a.h",
                     .other_file = "b.h"};
  return {.lab = "heat",
          .backend = Backend::gpu,
          .toolkit = "13.0",
          .card = "H100",
          .verdict = Verdict::fail,
          .score = 2.51,
          .max_score = 10,
          .unjudged_points = 1.5,
          .cases = {timed, untimed},
          .cases_not_run = {"huge"},
          .criteria = {fast, {.id = "right", .worth = 10}},
          .findings = {race, {}},
          .internal_errors = {"the disk is full"},
          .architecture = 90,
          .seed = UINT64_MAX,
          .tolerance = {8, 0.5}};
}

class ResultJson : public ::testing::Test {
 protected:
  Result read(const std::string& text, ResultOrigin origin) const {
    write_file(file_, text);
    return read_result(file_, origin);
  }
  std::string refusal_of(const std::string& text, ResultOrigin origin = ResultOrigin::foreign) const {
    try {
      read(text, origin);
    } catch (const SetupError& error) {
      return error.what();
    }
    return "";
  }
  static std::string with(const char* pointer, const nlohmann::json& value) {
    nlohmann::json changed = nlohmann::json::parse(result_json(result_with_every_key()));
    changed[nlohmann::json::json_pointer(pointer)] = value;
    return changed.dump();
  }

  TempFolder folder_;
  fs::path file_ = folder_.path() / "result.json";
};

TEST_F(ResultJson, IsWrittenAgainAsItWasRead) {
  for (const Result& result : {result_with_every_key(), Result()}) {
    const std::string text = result_json(result);
    EXPECT_EQ(result_json(read(text, ResultOrigin::own)), text);
  }
}

TEST_F(ResultJson, ReadsWhatTheFirstReleaseWrote) {
  for (const char* student : {"asample_41", "csample_43"}) {
    const fs::path file = source_folder() / "tests/released/run-version-1/results" / student / "indexing.json";
    EXPECT_EQ(result_json(read_result(file, ResultOrigin::own)), read_file(file));
  }
}

TEST_F(ResultJson, LimitsOnlyAForeignResult) {
  Result result = result_with_every_key();
  result.findings[0].message = "\x1b" + std::string(3000, 'a');
  EXPECT_EQ(read(result_json(result), ResultOrigin::foreign).findings[0].message, "?" + std::string(1999, 'a'));
  result.cases.resize(2001);
  EXPECT_THAT(refusal_of(result_json(result)), HasSubstr("more than 2000 cases"));
  result.findings[0].help = std::string(16 << 20, 'a');
  const std::string text = result_json(result);
  EXPECT_THAT(refusal_of(text), HasSubstr("larger than the limit of 16 MB"));
  EXPECT_TRUE(result_json(read(text, ResultOrigin::own)) == text);
}

TEST_F(ResultJson, SaysWhatIsWrongWithAFile) {
  EXPECT_EQ(refusal_of(with("/schema", 2)), file_.string() + ": it is from a later gridmark than this one");
  EXPECT_THAT(refusal_of(with("/findings/0/line", -1)), HasSubstr("`line` must be from 0 to"));
  EXPECT_THAT(refusal_of(with("/tolerance/rms", 1e16)), HasSubstr("`rms` must be from 0 to"));
  EXPECT_THAT(refusal_of(with("/seed", "1.5")), HasSubstr("seed is not a whole number"));
  EXPECT_THAT(refusal_of(with("/cases/0/sim", "fine")), HasSubstr("`fine` is not a known `sim`"));
  EXPECT_THAT(refusal_of(with("/cases", 3)), HasSubstr("is not a result"));
  EXPECT_THAT(refusal_of(R"({"schema": 1, "lab")", ResultOrigin::own), HasSubstr("is not a result"));
  EXPECT_THAT(refusal_of(std::string(100000, '[') + std::string(100000, ']')), HasSubstr("nested too deeply"));
}

TEST_F(ResultJson, RefusesAVerdictThatOnlyACaseCanHave) {
  for (const std::string verdict : {"skipped", "too-slow"})
    EXPECT_THAT(refusal_of(with("/verdict", verdict)), HasSubstr("`" + verdict + "` is not a known `verdict`"));
}

}  // namespace
}  // namespace gridmark::testing
