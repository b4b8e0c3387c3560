#include "judge/gpu_case/gpu_test.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/places.h"
#include "common/toolkit.h"
#include "cuda/gpu/driver.h"
#include "lab/lab_build.h"

namespace gridmark::testing {
namespace {

constexpr int kBuildSeconds = 300;
constexpr unsigned kChildSeconds = 300;

const Builder& builder() {
  const bool isolate = !sandbox_obstacle();  // the files are our own, and some GPU hosts cannot confine
  static const Builder only(find_toolkit(toolkit_search(), isolate), cache_folder());
  return only;
}

[[noreturn]] void leave() {
  std::fflush(nullptr);
  _exit(::testing::Test::HasFailure() ? 1 : 0);
}

/// 0 without a GPU.
int card_architecture() {
  const pid_t pid = fork();
  if (pid == 0) {
    int major = 0, minor = 0;
    try {
      const gpu::Driver driver;
      const CUdevice device = driver.first_device();
      driver.device_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
      driver.device_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    } catch (const std::exception&) {
      _exit(0);
    }
    _exit(10 * major + minor);
  }
  int status = 0;
  waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

}  // namespace

Assignment assignment_for(const std::string& lab_id) {
  Lab lab = load_lab(source_folder() / "labs" / lab_id);
  Rubric rubric = load_rubric(source_folder() / "rubrics" / (lab_id + ".yaml"), lab);
  const OracleLibrary oracle(build_oracle(builder(), lab, source_folder() / "labs"));
  return {std::move(lab), std::move(rubric), oracle, builder().toolkit()};
}

Case small_case(const Lab& lab, const std::vector<double>& size) {
  Case c;
  for (const Argument& argument : lab.functions[0].arguments) c.values.push_back(argument.default_value.value_or(1));
  for (std::size_t axis = 0; axis < size.size(); ++axis) c.values[lab.functions[0].size[axis]] = size[axis];
  c.sim_values = c.values;
  c.name = lab.functions[0].size_name(c.values);
  return c;
}

Case timed_case(const Lab& lab, const std::vector<double>& size) {
  Case c = small_case(lab, size);
  c.large = c.timed = true;
  return c;
}

std::string describe(const CaseRun& run) {
  std::string text = fmt::format("{} is {} {}", run.name, name_of(run.outcome), run.internal_error);
  for (const Finding& finding : run.findings) text += "; " + finding.message;
  if (!run.timing) return text;
  text += fmt::format("; {} {}", name_of(run.timing->status), run.timing->reason);
  for (const TimeSample& sample : {run.timing->submission, run.timing->reference, run.timing->baseline})
    text += fmt::format(" [{:.4f} ms, spread {:.4f}, {} runs]", sample.median_ms, sample.spread, sample.runs);
  return text;
}

std::vector<FindingKind> kinds_in(const CaseRun& run) {
  std::vector<FindingKind> kinds;
  kinds.reserve(run.findings.size());
  for (const Finding& finding : run.findings) kinds.push_back(finding.kind);
  return kinds;
}

Timing timing_of(const CaseRun& run) {
  EXPECT_TRUE(run.timing.has_value()) << describe(run);
  return run.timing.value_or(Timing{});
}

Child::Child(const std::function<void()>& body) : pid_((std::fflush(nullptr), fork())) {
  if (pid_ < 0) throw_errno("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(kChildSeconds);
  try {
    body();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  leave();
}

Child::~Child() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Child::finish() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  EXPECT_EQ(status, 0) << "the worker failed";
}

void GpuTest::SetUp() {
  static const int architecture = card_architecture();
  architecture_ = architecture;
  if (architecture_ == 0) GTEST_SKIP() << "there is no GPU";
}

Build GpuTest::build(const Assignment& assignment, const fs::path& file) const {
  const Lab& lab = assignment.lab;
  const BuildResult result = builder().build(read_source(file, lab.file_name()), entry_point(lab),
                                             std::min(architecture_, assignment.rubric.architecture), kBuildSeconds);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result))
    throw std::runtime_error(file.string() + ": " + findings->front().message);
  builder().assemble(std::get<Build>(result), architecture_, kBuildSeconds);
  return std::get<Build>(result);
}

Build GpuTest::submission(const Assignment& assignment, const std::string& name) const {
  return build(assignment, source_folder() / "tests/judge/gpu_case/submissions" / (name + ".cu"));
}

Build GpuTest::solution(const Assignment& assignment, const std::string& name) const {
  return build(assignment, source_folder() / "reference" / assignment.lab.id / (name + ".cu"));
}

gpu::CaseBuilds GpuTest::against_reference(const Assignment& assignment, const std::string& name) const {
  return {submission(assignment, name), solution(assignment, "reference")};
}

void GpuTest::reserve_card() {
  // A Turn cannot move, so make_unique cannot take it.
  if (!turn_) turn_.reset(new gpu::CardLock::Turn(lock_.take()));
}

void GpuTest::in_worker(const std::function<void(gpu::GpuBackend&)>& body, const gpu::OnOverdue& on_overdue) {
  reserve_card();
  Child([&] {
    gpu::GpuBackend backend([&](const CaseRun& run) {
      EXPECT_TRUE(on_overdue) << "the watchdog fired: " << describe(run);
      if (on_overdue) on_overdue(run);
      leave();
    });
    body(backend);
    EXPECT_FALSE(on_overdue) << "the watchdog did not fire";
  }).finish();
}

}  // namespace gridmark::testing
