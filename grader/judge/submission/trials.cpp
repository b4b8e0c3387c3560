// The part of the Judge that tries out edits of a submission.
#include <algorithm>

#include "judge/submission/judge.h"

namespace gridmark {
namespace {

/// Many variants hang, so each may take only a moment.
Limits screening_limits(Limits limits) {
  limits.million_instructions = std::min<std::uint64_t>(limits.million_instructions, 6);
  limits.calls = std::min<std::uint64_t>(limits.calls, 3000);
  limits.host_seconds = 1;
  limits.device_memory_mb = std::min<std::uint64_t>(limits.device_memory_mb, 256);
  return limits;
}

}  // namespace

Judge::Variants Judge::build_variants(const std::vector<Source>& sources, const std::vector<Case>& screens) const {
  Variants variants{.count = sources.size()};
  if (screens.empty()) return variants;
  variants.built = gridmark::build_variants(backends_.builder, sources, entry_, screens[0].function,
                                            rubric.architecture, rubric.limits.compile_seconds);
  Rubric screening = rubric;
  screening.cases = screens;
  screening.criteria.clear();
  screening.limits = screening_limits(rubric.limits);
  variants.assignment =
      EncodedAssignment::of({lab.folder, oracle_.get(), std::move(screening), backends_.builder.toolkit()});
  return variants;
}

std::size_t Judge::first_unrefuted(const Variants& variants, std::size_t first) const {
  if (!variants.built) return first;
  WorkRequest request{Task::screen_variants, variants.assignment, {variants.built->build}};
  std::ranges::copy_if(variants.built->compiled, std::back_inserter(request.variants),
                       [&](std::size_t number) { return number >= first; });
  return backends_.simulators.lease()->ask(request).variant.value_or(variants.count);
}

bool Judge::passes_visible_cases(const Source& source) const {
  const Evidence evidence = gather_evidence(source, {.scope = JudgeScope::trial});
  return std::ranges::all_of(rubric.cases, [&](const Case& c) {
    const CaseRun* run = evidence.find(c.name, Backend::sim);
    return c.hidden ||
           (run != nullptr && is_one_of(run->outcome, {Outcome::right, Outcome::sampled}) && !has_error(run->findings));
  });
}

}  // namespace gridmark
