#include "score/criterion.h"

#include <gtest/gtest.h>

namespace gridmark {
namespace {

const CaseResult kPassed{.verdict = Verdict::pass, .right = true};

/// Judges ten points on these cases, of 100 floats each.
double points_for(CriterionKind kind, const std::vector<Requirement>& requirements,
                  const std::vector<CaseResult>& cases) {
  const Lab lab{
      .functions = {{"f", {{"out", ElementType::float32, Role::output}, {"n"}}, {}, {Expression::of_argument(1)}}}};
  Rubric rubric;
  Criterion criterion{.kind = kind, .points = 10, .requirements = requirements};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    rubric.cases.push_back({.sim_values = {0, 100}, .large = cases[i].sample.has_value()});
    criterion.cases.push_back(i);
  }
  return score_criterion(criterion, lab, rubric, {.backend = Backend::gpu, .has_reference = true}, cases).points;
}

TEST(Criteria, AreDecidedByTheRequirementThatIsMetLeast) {
  CaseResult c = kPassed;
  c.counters = {{5, {.global_loads = {.bytes = 1200}, .global_stores = {.bytes = 400}}}};
  const Requirement half{Measure::loads_per_point, 2, 4}, met{Measure::stores_per_point, 1, 2};
  EXPECT_EQ(points_for(CriterionKind::technique, {half, met}, {c}), 5);
  EXPECT_EQ(points_for(CriterionKind::technique, {met, half}, {c}), 5);
}

TEST(Criteria, GiveNothingForNoTrafficAndNoMoreThanTheUsefulWorkEarns) {
  const Requirement few_loads{Measure::loads_per_point, 2, 4}, coalesced{Measure::store_waste, 1, 9};
  CaseResult c = kPassed;
  c.counters = {{5, {.global_stores = {.sectors = 10, .bytes = 320, .unique_bytes = 320}}}};
  EXPECT_EQ(points_for(CriterionKind::technique, {few_loads}, {c}), 0);
  EXPECT_EQ(points_for(CriterionKind::technique, {coalesced}, {c}), 10);
  c.useful = {.global_stores = {.sectors = 5, .bytes = 32, .unique_bytes = 32}};
  EXPECT_EQ(points_for(CriterionKind::technique, {coalesced}, {c}), 5);
}

TEST(Criteria, CountElementsWhereTheEvidenceHasThem) {
  CaseResult c = kPassed;
  c.counters = {{5, {.global_loads = {.bytes = 300}, .loaded_elements = 300, .constant_elements = 100}}};
  EXPECT_EQ(points_for(CriterionKind::technique, {{Measure::loads_per_point, 2, 4}}, {c}), 5);
  EXPECT_EQ(points_for(CriterionKind::technique, {{Measure::constant_share, 1, 0}}, {c}), 2.5);
}

TEST(Criteria, TakeNoAtomicsAsFewOnlyInWorkThatStores) {
  const Requirement few{Measure::global_atomics_per_point, 0.1, 1};
  CaseResult c = kPassed;
  c.counters = {{5, {.global_loads = {.bytes = 400}}}};
  EXPECT_EQ(points_for(CriterionKind::technique, {few}, {c}), 0);
  c.counters->at(5).global_stores.bytes = 4;
  EXPECT_EQ(points_for(CriterionKind::technique, {few}, {c}), 10);
}

TEST(Criteria, LetASampleCostItsShareButNeverEarnOne) {
  const CaseResult failed{.verdict = Verdict::fail};
  CaseResult clean{
      .verdict = Verdict::pass, .in_simulator = Outcome::sampled, .sample = SampleSize(), .runs_whole = false};
  CaseResult racy = clean, wrong = clean;
  racy.fails_in_simulator = wrong.fails_in_simulator = true;
  wrong.in_simulator = Outcome::wrong;
  for (const CriterionKind kind : {CriterionKind::correctness, CriterionKind::safety}) {
    EXPECT_EQ(points_for(kind, {}, {kPassed, failed, clean, clean}), 5);
    EXPECT_EQ(points_for(kind, {}, {kPassed, kPassed, clean, wrong}), 7.5);
    EXPECT_EQ(points_for(kind, {}, {kPassed, failed, clean, wrong}), 5);
    EXPECT_EQ(points_for(kind, {}, {kPassed, kPassed, clean, racy}), kind == CriterionKind::safety ? 7.5 : 10);
  }
}

TEST(Criteria, MeasureEachSpeedupAgainstItsOwnYardstick) {
  CaseResult c = kPassed;
  c.timing =
      Timing{.status = TimingStatus::measured, .submission = {4, 0, 5}, .reference = {2, 0, 5}, .baseline = {12, 0, 5}};
  EXPECT_EQ(points_for(CriterionKind::speed, {{Measure::speedup_over_reference, 10, 0}}, {c}), 0.5);
  EXPECT_EQ(points_for(CriterionKind::speed, {{Measure::speedup_over_baseline, 10, 0}}, {c}), 3);
}

}  // namespace
}  // namespace gridmark
