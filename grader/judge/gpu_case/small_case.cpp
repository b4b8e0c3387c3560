#include "judge/gpu_case/small_case.h"

#include "cuda/gpu/device_output.h"
#include "judge/case/host_work_check.h"
#include "judge/case/outcome.h"

namespace gridmark::gpu {
namespace {

constexpr std::uint64_t kMostKnownBytes = 128 << 20;

}  // namespace

const Expectation& SmallCases::expectation(const Assignment& assignment, const Problem& problem, std::uint64_t seed) {
  const Key key{&assignment.oracle.functions(), problem.values, problem.start, seed};
  if (const auto found = known_.find(key); found != known_.end()) return found->second.expectation;
  if (known_bytes_ > kMostKnownBytes) {
    known_.clear();
    known_bytes_ = 0;
  }
  known_bytes_ += problem.total_bytes();
  return known_.emplace(key, Known{assignment.oracle, {problem, seed}}).first->second.expectation;
}

CaseRun SmallCases::run(const Assignment& assignment, std::shared_ptr<Program> program, const Case& c) {
  const Rubric& rubric = assignment.rubric;
  const Problem problem(assignment.lab, assignment.oracle, c.values, c.start);
  const Expectation& expected = expectation(assignment, problem, case_seed(rubric.seed, c.name, 0));
  CaseRun run{.name = c.name, .backend = Backend::gpu, .trivial = expected.is_trivial(assignment.lab)};

  RecordedProgram recorded(bench_, std::move(program));
  CaseArrays arrays(recorded.device, problem);
  arrays.load(expected.starting);
  const auto compare = [&] { return arrays.compare(expected, rubric.tolerance); };
  recorded.attempt(assignment, arrays.arguments(), compare, run);
  if (run.outcome != Outcome::right) return forgive_slowness(std::move(run), c);

  std::optional<DeviceOutput> dropped;
  if (recorded.device.program().prints()) dropped.emplace();
  const Provenance provenance = trace_provenance(problem, rubric.tolerance, case_seed(rubric.seed, c.name, 1),
                                                 recorded.recording(), recorded.device, arrays);
  run.through_host = provenance.through_host;
  if (provenance.forbidden) {
    run.findings.push_back(*provenance.forbidden);
    run.outcome = Outcome::wrong;
  }
  return run;
}

}  // namespace gridmark::gpu
