// The part of the Judge that profiles and times one case, for advice and not for points.
#include "judge/submission/judge.h"
#include "lab/sampling.h"

namespace gridmark {

WorkloadProfile Judge::profile(const Source& source, const Case& c, int multiprocessors) const {
  const BuildResult built = build(source, rubric.architecture);
  if (!std::holds_alternative<Build>(built)) return {.obstacle = "it does not compile", .has_error = true};
  WorkReply reply = backends_.simulators.lease()->ask(
      {.task = Task::profile,
       .assignment = EncodedAssignment::of({lab.folder, oracle_.get(), rubric, backends_.builder.toolkit()}),
       .builds = {std::get<Build>(built)},
       .c = c,
       .multiprocessors = multiprocessors});
  if (!reply.internal_error.empty()) return {.obstacle = "gridmark failed: " + reply.internal_error};
  return std::move(reply.profile);
}

CaseRun Judge::time_on_gpu(const Source& source, Case c) const {
  const BuildResult built = build_for_card(source);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&built))
    return {.outcome = Outcome::unjudged, .findings = *findings};
  gpu::CaseBuilds builds{std::get<Build>(built), reference_.get()};
  // With nothing else to compare its results with, the submission stands in for the reference.
  if (!builds.reference && !can_judge_large(c)) builds.reference = builds.submission;
  c.timed = true;
  Rubric alone = rubric;
  alone.cases = {c};
  WorkReply reply = backends_.gpu.lease()->ask(
      {.task = Task::run_on_gpu,
       .assignment = EncodedAssignment::of({lab.folder, oracle_.get(), alone, backends_.builder.toolkit()}),
       .builds = std::move(builds),
       .c = c});
  if (!reply.internal_error.empty()) return {.outcome = Outcome::unjudged, .internal_error = reply.internal_error};
  return std::move(reply.run);
}

}  // namespace gridmark
