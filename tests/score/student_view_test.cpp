#include "score/student_view.h"

#include <gmock/gmock.h>

#include "report/result_json.h"
#include "report/terminal.h"
#include "score/score.h"

namespace gridmark {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A visible and a hidden case, both timed.
class StudentView : public ::testing::Test {
 protected:
  StudentView() {
    lab_.functions = {{"f", {{"out", ElementType::float32, Role::output}}}};
    rubric_.cases = {{.name = "open", .large = true}, {.name = "977x41", .hidden = true, .large = true}};
    rubric_.criteria = {{.id = "fast",
                         .kind = CriterionKind::speed,
                         .points = 10,
                         .cases = {0, 1},
                         .requirements = {{Measure::speedup_over_reference, 1, 0}}}};
    for (const Case& c : rubric_.cases) {
      evidence_.runs.push_back({.name = c.name,
                                .backend = Backend::gpu,
                                .outcome = Outcome::right,
                                .timing = Timing{TimingStatus::measured, "", {2, 0, 5}, {2, 0, 5}}});
    }
  }

  void expect_only_staff_see(const std::string& secret) const {
    const auto all_of = [](const Result& result) { return terminal_report(result, "", {}, {}) + result_json(result); };
    const Result staff = score(lab_, rubric_, evidence_), student = score_for_student(lab_, rubric_, evidence_);
    EXPECT_THAT(all_of(staff), HasSubstr(secret));
    EXPECT_THAT(all_of(student), Not(HasSubstr(secret)));
    EXPECT_EQ(student.score, staff.score);
    EXPECT_EQ(student.verdict, staff.verdict);
  }

  Lab lab_;
  Rubric rubric_;
  Evidence evidence_{.backend = Backend::gpu, .has_reference = true};
};

TEST_F(StudentView, HidesWhatTheSampleOfAHiddenCaseRan) {
  evidence_.runs.push_back(
      {.name = "open", .outcome = Outcome::sampled, .unreached = Unreached{{7, 8}}, .sample = SampleSize()});
  evidence_.runs.push_back(
      {.name = "977x41", .outcome = Outcome::sampled, .unreached = Unreached{{7}}, .sample = SampleSize{3, 40057}});
  expect_only_staff_see("40057");
  expect_only_staff_see("line 7, which");
}

TEST_F(StudentView, HidesTheAddressesOfAHiddenCase) {
  evidence_.runs.push_back({.name = "977x41", .outcome = Outcome::sampled, .accesses = {{.line = 7}}});
  EXPECT_EQ(score(lab_, rubric_, evidence_).cases.at(1).accesses.size(), 1U);
  EXPECT_EQ(score_for_student(lab_, rubric_, evidence_).cases.at(1).accesses.size(), 0U);
}

TEST_F(StudentView, HidesTheTimeOfAHiddenCase) {
  evidence_.runs[1].timing = {TimingStatus::measured, "", {3.25, 0, 5}, {2, 0, 5}};
  expect_only_staff_see("3.25");
}

TEST_F(StudentView, HidesWhyAHiddenCaseWasNotTimed) {
  evidence_.runs[1].timing = {TimingStatus::forfeited, "out[0] is NaN (1 of 40057 wrong)"};
  expect_only_staff_see("40057");
}

TEST_F(StudentView, HidesACaseThatTheReferenceFails) {
  evidence_.runs[0].timing = {TimingStatus::not_measured, "the reference fails on 977x41: out[0] is NaN"};
  expect_only_staff_see("977x41");
}

TEST_F(StudentView, HidesWhatAFaultSaysOfAHiddenCase) {
  evidence_.runs[1].internal_error = "cannot allocate 160228 bytes";
  expect_only_staff_see("160228");
}

TEST_F(StudentView, HasNothingOfAHiddenCaseThatItsCodeCanSteerButTheKindsOfItsErrors) {
  const auto view = [&](int steered) {
    const std::string text = std::to_string(steered);
    CaseRun& run = evidence_.runs[1];
    run.findings = {{FindingKind::race, Severity::error, steered, steered + 1, text, text, text, "", 9, 1, text, text},
                    unsupported_finding(text, steered)};
    for (int i = 0; i < steered; ++i) {
      run.findings.push_back({.kind = FindingKind::race, .line = i});
      run.findings.push_back({.kind = static_cast<FindingKind>(i), .severity = Severity::warning});
    }
    const Result result = score_for_student(lab_, rubric_, evidence_);
    return terminal_report(result, "", {}, {.all_findings = true}) + result_json(result);
  };
  EXPECT_EQ(view(3), view(7));
  EXPECT_THAT(view(3), HasSubstr("error[race]"));
  rubric_.hidden_feedback = HiddenFeedback::status;
  EXPECT_EQ(view(3), view(7));
  EXPECT_THAT(view(3), Not(HasSubstr("error[race]")));
}

TEST_F(StudentView, HidesWhatWasMeasuredOnAHiddenCase) {
  evidence_.runs[1].timing = {TimingStatus::measured, "", {8, 0, 5}, {2, 0, 5}};
  expect_only_staff_see("0.25");
}

}  // namespace
}  // namespace gridmark
