#include "score/score.h"

#include <gmock/gmock.h>

#include "report/rubric_validation.h"

namespace gridmark {
namespace {

/// Two small cases and a timed one; 40 + 20 + 30 + 10 points, and 5 more as extra credit.
class Scoring : public ::testing::Test {
 protected:
  Scoring() {
    lab_.functions = {{"f", {{"out", ElementType::float32, Role::output}, {"n"}}, {}, {Expression::of_argument(1)}}};
    rubric_.cases = {{.name = "a", .values = {0, 10}},
                     {.name = "b", .values = {0, 100}},
                     {.name = "big", .values = {0, 1000}, .large = true}};
    for (Case& c : rubric_.cases) c.sim_values = c.values;
    using enum CriterionKind;
    rubric_.criteria = {{.id = "results", .kind = correctness, .points = 40, .cases = {0, 1, 2}},
                        {.id = "safe", .kind = safety, .points = 20, .cases = {0, 1}},
                        {.id = "tiled",
                         .kind = technique,
                         .points = 30,
                         .cases = {1},
                         .requirements = {{Measure::loads_per_point, 2, 4}}},
                        {.id = "fast",
                         .kind = speed,
                         .points = 10,
                         .cases = {2},
                         .requirements = {{Measure::speedup_over_reference, 0.8, 0.4}}},
                        {.id = "tuned",
                         .kind = speed,
                         .points = 5,
                         .extra = true,
                         .cases = {2},
                         .requirements = {{Measure::speedup_over_reference, 4, 2}}}};
    evidence_.has_reference = true;
    evidence_.runs = {{.name = "a", .outcome = Outcome::right}, {.name = "b", .outcome = Outcome::right}};
    load_per_point(1);
  }

  void load_per_point(std::uint64_t loads) {
    evidence_.runs[1].counters = {{5, {.global_loads = {.bytes = 400 * loads}}}};
  }
  CaseRun& time_on_gpu(double ms) {
    evidence_.backend = Backend::gpu;
    return evidence_.runs.emplace_back(
        CaseRun{.name = "big",
                .backend = Backend::gpu,
                .outcome = Outcome::right,
                .timing = Timing{TimingStatus::measured, "", {ms, 0, 5}, {6, 0, 5}, {12, 0, 5}}});
  }
  void add_finding(std::size_t run, Outcome outcome, const Finding& finding) {
    evidence_.runs[run].outcome = outcome;
    evidence_.runs[run].findings.push_back(finding);
  }
  Result result() const { return score(lab_, rubric_, evidence_); }
  void expect(Verdict verdict, std::optional<double> points, double max_points) const {
    EXPECT_EQ(result().verdict, verdict);
    EXPECT_EQ(result().score, points);
    EXPECT_EQ(result().max_score, max_points);
  }

  Lab lab_;
  Rubric rubric_;
  Evidence evidence_;
};

TEST_F(Scoring, LeavesOutSpeedWithoutAGpu) {
  expect(Verdict::pass, 90, 90);
  EXPECT_THAT(result().cases_not_run, ::testing::ElementsAre("big"));
}

TEST_F(Scoring, LeavesOutSpeedWithoutTheReference) {
  evidence_.backend = Backend::gpu;
  evidence_.has_reference = false;
  expect(Verdict::pass, 90, 90);
}

TEST_F(Scoring, CountsASampledLargeCaseButNotItsSpeed) {
  evidence_.has_reference = false;
  CaseRun& big = time_on_gpu(10);
  expect(Verdict::pass, 90, 90);
  EXPECT_TRUE(result().cases_not_run.empty());
  EXPECT_EQ(result().criteria[3].status, CriterionStatus::not_measured);
  big.outcome = Outcome::wrong;
  big.findings = {{.kind = FindingKind::wrong_result}};
  EXPECT_EQ(result().verdict, Verdict::fail);
}

TEST_F(Scoring, RampsTechnique) {
  load_per_point(3);
  expect(Verdict::pass, 75, 90);
  EXPECT_EQ(result().criteria[2].status, CriterionStatus::partial);
  load_per_point(9);
  expect(Verdict::pass, 60, 90);
}

TEST_F(Scoring, RampsSpeed) {
  time_on_gpu(10);
  expect(Verdict::pass, 95, 100);
}

TEST_F(Scoring, AddsExtraCreditToTheScoreAlone) {
  time_on_gpu(1);
  expect(Verdict::pass, 105, 100);
}

TEST_F(Scoring, ANoisyGpuCostsNothing) {
  time_on_gpu(100).timing = {TimingStatus::not_measured, "the GPU is shared"};
  expect(Verdict::pass, 90, 90);
  EXPECT_EQ(result().criteria[3].detail, "the GPU is shared");
}

TEST_F(Scoring, SpeedThatTheSubmissionForfeitsIsMissed) {
  time_on_gpu(1).timing = {TimingStatus::forfeited, "it goes through the host"};
  expect(Verdict::pass, 90, 100);
}

TEST_F(Scoring, BeingTooSlowCostsOnlySpeed) {
  time_on_gpu(1).outcome = Outcome::too_slow;
  expect(Verdict::pass, 90, 100);
}

TEST_F(Scoring, AWrongCaseEarnsNothingOfAnyKind) {
  time_on_gpu(1);
  add_finding(1, Outcome::wrong, {});
  add_finding(2, Outcome::wrong, {});
  expect(Verdict::fail, 23.33, 100);
}

TEST_F(Scoring, TheGpuCanOverruleTheSimulator) {
  time_on_gpu(6);
  evidence_.runs.push_back({.name = "b", .backend = Backend::gpu, .outcome = Outcome::wrong, .findings = {{}}});
  expect(Verdict::fail, 46.66, 100);
}

TEST_F(Scoring, ARaceWithRightResultsCostsSafety) {
  add_finding(1, Outcome::right, {.kind = FindingKind::race});
  expect(Verdict::fail, 80, 90);
}

TEST_F(Scoring, AWithheldCaseCostsSpeedButNotCorrectness) {
  add_finding(1, Outcome::right, {.kind = FindingKind::race});
  time_on_gpu(1) = {.name = "big", .backend = Backend::gpu, .outcome = Outcome::withheld};
  expect(Verdict::fail, 80, 100);
}

TEST_F(Scoring, AWideTexelCountsAsTheElementsThatItHolds) {
  evidence_.runs[1].counters = {{5, {.texture_fetches = 75, .texture_bytes = 1200}}};
  EXPECT_EQ(result().criteria[2].measurements.at(0).value, 3);
}

TEST_F(Scoring, AWarningCostsNothing) {
  add_finding(1, Outcome::right, {.kind = FindingKind::race, .severity = Severity::warning});
  expect(Verdict::pass, 90, 90);
}

TEST_F(Scoring, ACaseThatAsksForNoWorkEarnsNothing) {
  evidence_.runs[0].trivial = true;
  add_finding(1, Outcome::wrong, {});
  expect(Verdict::fail, 0, 90);
}

TEST_F(Scoring, ACriterionThatAsksForNoWorkIsInTheMaximumAndGoesToThoseWhoWork) {
  evidence_.runs[0].trivial = true;
  rubric_.criteria[1].cases = {0};
  expect(Verdict::pass, 90, 90);
  add_finding(1, Outcome::wrong, {});
  expect(Verdict::fail, 0, 90);
}

TEST_F(Scoring, AFileThatDoesNotBuildMissesEverything) {
  evidence_ = {
      .backend = Backend::gpu, .has_reference = true, .build_findings = {{.kind = FindingKind::compile_error}}};
  expect(Verdict::fail, 0, 100);
}

TEST_F(Scoring, AnErrorOutranksOurLimits) {
  add_finding(0, Outcome::unjudged, unsupported_finding("graphs"));
  expect(Verdict::unjudged, std::nullopt, 90);
  add_finding(1, Outcome::right, {.kind = FindingKind::race});
  expect(Verdict::fail, 50, 60);
}

TEST_F(Scoring, AFailedCaseDoesNotStandForThoseThatWeCannotRun) {
  add_finding(0, Outcome::wrong, {});
  add_finding(1, Outcome::unjudged, unsupported_finding("named barriers"));
  expect(Verdict::fail, 0, 30);
  EXPECT_EQ(result().unjudged_points, 60);
  EXPECT_EQ(result().criteria[0].detail, "0 of 1 cases; 1 more could not be judged");
}

TEST_F(Scoring, AnErrorBeforeOurLimitCostsSafetyAlone) {
  for (const std::size_t run : {0, 1}) {
    add_finding(run, Outcome::unjudged, {.kind = FindingKind::race});
    add_finding(run, Outcome::unjudged, unsupported_finding("named barriers"));
  }
  expect(Verdict::fail, 0, 20);
  EXPECT_EQ(result().unjudged_points, 70);
}

TEST_F(Scoring, TheGpuJudgesTheResultsThatTheSimulatorCannot) {
  for (const std::size_t run : {0, 1}) add_finding(run, Outcome::unjudged, unsupported_finding("named barriers"));
  time_on_gpu(6);
  evidence_.runs.push_back({.name = "b", .backend = Backend::gpu, .outcome = Outcome::right});
  evidence_.runs.push_back({.name = "a", .backend = Backend::gpu, .outcome = Outcome::right});
  expect(Verdict::unjudged, std::nullopt, 100);
  EXPECT_EQ(result().unjudged_points, 0);
  add_finding(4, Outcome::wrong, {});
  expect(Verdict::fail, 36.66, 60);  // two of three results and the speed, out of those and the safety of `a`
  EXPECT_EQ(result().unjudged_points, 40);
}

TEST_F(Scoring, OurOwnFaultIsNeverAScore) {
  evidence_.runs[0] = {.name = "a", .outcome = Outcome::unjudged, .internal_error = "a worker died"};
  add_finding(1, Outcome::wrong, {});
  expect(Verdict::unjudged, std::nullopt, 90);
}

TEST_F(Scoring, MissingEvidenceIsNeverAScore) {
  evidence_.runs.pop_back();
  expect(Verdict::unjudged, std::nullopt, 90);
}

TEST_F(Scoring, AFixedStartSharesTheVerdictOnHostWork) {
  rubric_.cases[1].start = "plate";
  add_finding(0, Outcome::wrong, {.kind = FindingKind::forbidden});
  expect(Verdict::fail, 0, 90);
}

TEST_F(Scoring, ReportsEachCauseOnceAndBeforeItsEffects) {
  for (const std::size_t run : {0, 1}) {
    add_finding(run, Outcome::wrong, {.kind = FindingKind::wrong_result});
    add_finding(run, Outcome::wrong, {.kind = FindingKind::launch_error, .severity = Severity::warning});
  }
  add_finding(0, Outcome::wrong,
              {.kind = FindingKind::race, .severity = Severity::warning, .line = 4, .other_line = 9});
  add_finding(1, Outcome::wrong, {.kind = FindingKind::race, .line = 9, .other_line = 4});
  const std::vector<Finding> findings = result().findings;
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0].kind, FindingKind::race);
  EXPECT_EQ(findings[0].case_name, "b");
  EXPECT_EQ(findings[1].kind, FindingKind::wrong_result);
  EXPECT_EQ(findings[1].case_name, "a");
  EXPECT_EQ(findings[1].cases, 2);
}

TEST_F(Scoring, ValidationWantsAMarginBeyondTheNoise) {
  Timing& timing = *time_on_gpu(7).timing;  // 0.857 against a threshold of 0.8
  const auto speed_proof = [&] { return validate({.reference = result()}, false).at(1).state; };
  EXPECT_EQ(speed_proof(), Proof::State::ok);
  timing.submission.spread = 0.05;
  EXPECT_EQ(speed_proof(), Proof::State::failed);
}

TEST_F(Scoring, ValidationFailsAStubThatScoresAndABaselineWithEveryTechniquePoint) {
  const std::vector<Proof> proofs = validate({result(), result(), result()}, false);
  std::vector<std::string> failed;
  for (const Proof& proof : proofs) {
    if (proof.state == Proof::State::failed) failed.push_back(proof.claim);
  }
  EXPECT_THAT(failed,
              ::testing::ElementsAre("the stub builds, fails and scores 0", "the baseline misses technique points"));
}

}  // namespace
}  // namespace gridmark
