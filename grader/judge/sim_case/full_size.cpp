#include "judge/sim_case/full_size.h"

#include <algorithm>

namespace gridmark {
namespace {

/// In warp instructions. A case whose counts earn points gets a larger sample, and may finish longer blocks.
constexpr std::uint64_t kBudget = 600000, kCountedBudget = 2000000;
constexpr std::uint64_t kLongestBlock = 4000000, kLongestCountedBlock = 24000000;
/// The unoptimised build runs this many blocks of each new kernel's first launches, to check code that is new.
constexpr std::size_t kDebugBlocks = 6, kDebugLaunches = 8;
constexpr std::uint64_t kDebugBlockSlowdown = 40;
/// Enough for a block of the unoptimised build to be examined twice for an endless loop.
constexpr std::uint64_t kLoopProofBlock = 2000000;

/// The optimiser may turn an endless loop into a very long one, so the unoptimised build tries the first block that
/// was too long to finish. Returns the finding if that never ends.
std::optional<Finding> endless_loop(SimProgram& program, const Case& c, const Problem& problem,
                                    const sim::SampleRecord& record) {
  sim::SampleOptions sampling = sample_options(program.assignment().rubric, c);
  const auto too_long = std::ranges::find_if(record.blocks, [&](const sim::BlockRun& block) {
    return block.is_abandoned && block.cost > sampling.longest_block;
  });
  if (too_long == record.blocks.end()) return std::nullopt;
  sampling.longest_block = kLoopProofBlock;
  sampling.choose = only_blocks({*too_long});
  const RunFacts debug = program.sample(c, problem, {Code::debug}, sampling).facts;
  return debug.never_ends() ? debug.stop : std::nullopt;
}

/// Gives the run the sample's counts, if they stand for all of the work.
void add_counts(const SimProgram::Sampled& sampled, CaseRun& run) {
  // If no sampled store reaches a result, other blocks or launches must write it, so the sample does not stand for
  // them.
  const bool is_typical = sampled.record.blocks.size() == sampled.record.blocks_launched ||
                          sampled.counts.useful.value_or(Counters()).global_stores.requests > 0;
  if (sampled.record.is_counted && is_typical && !sampled.facts.stop) sampled.counts.add_to(run);
}

/// A sample ends at the first download of unknown bytes, which a pipeline makes after its first chunk. This runs on
/// past it, and keeps nothing but the counts.
void count_past_downloads(SimProgram& program, const Case& c, const Problem& problem, CaseRun& run) {
  sim::SampleOptions sampling = sample_options(program.assignment().rubric, c);
  sampling.only_counts = true;
  const SimProgram::Sampled sampled = program.sample(c, problem, {.counts = true}, sampling);
  // A call that fails on the host's made-up values does none of its work.
  const std::vector<Finding> findings = sampled.facts.log.settle(true);
  if (!has_kind(findings, FindingKind::api_error) && !has_kind(findings, FindingKind::launch_error))
    add_counts(sampled, run);
}

}  // namespace

std::vector<sim::BlockRun> blocks_to_debug(const std::vector<sim::BlockRun>& all, std::size_t with_findings,
                                           bool is_new) {
  std::vector<sim::BlockRun> blocks;
  std::size_t in_launch = 0, launches = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool begins_launch = i == 0 || all[i].launch != all[i - 1].launch;
    in_launch = begins_launch ? 0 : in_launch + 1;
    launches += begins_launch ? 1 : 0;
    const bool is_early = launches <= kDebugLaunches || all[i].launch == all.back().launch;
    if (i < with_findings || (is_new && is_early && in_launch < kDebugBlocks)) blocks.push_back(all[i]);
  }
  return blocks;
}

sim::SampleOptions sample_options(const Rubric& rubric, const Case& c) {
  return {case_seed(rubric.seed, c.name, 0), c.counted ? kCountedBudget : kBudget,
          c.counted ? kLongestCountedBlock : kLongestBlock};
}

sim::SampleOptions debug_sample_options(const Rubric& rubric, const Case& c, const sim::SampleRecord& optimised,
                                        bool must_finish) {
  sim::SampleOptions sampling = sample_options(rubric, c);
  const std::uint64_t dearest =
      optimised.blocks.empty() ? 0 : std::ranges::max(optimised.blocks, {}, &sim::BlockRun::cost).cost;
  sampling.longest_block = std::max(kLongestBlock, (must_finish ? kDebugBlockSlowdown : 1) * dearest);
  sampling.budget *= kDebugBlockSlowdown;
  return sampling;
}

sim::BlockChoice only_blocks(std::vector<sim::BlockRun> blocks) {
  return [blocks = std::move(blocks)](std::size_t launch, const call::Launch& shape) {
    std::vector<std::uint64_t> chosen;
    auto run = std::ranges::lower_bound(blocks, launch, {}, &sim::BlockRun::launch);
    for (; run != blocks.end() && run->launch == launch; ++run) {
      if (run->block < shape.grid.volume()) chosen.push_back(run->block);
    }
    return chosen;
  };
}

CaseRun run_at_full_size(SimProgram& program, const Case& c, const Unreached& unchecked) {
  const Assignment& assignment = program.assignment();
  const Problem problem(assignment.lab, assignment.oracle, c, c.values);
  SimProgram::Sampled optimised = program.sample(c, problem, {.counts = true}, sample_options(assignment.rubric, c));
  const sim::SampleRecord& record = optimised.record;
  if (std::optional<Finding> endless = endless_loop(program, c, problem, record)) optimised.facts.stop = endless;

  CaseRun run = decide_outcome(c, Backend::sim, optimised.facts);
  const bool suspect = std::ranges::any_of(run.findings, concerns_safety);
  // With no small case, as in `gridmark run`, all code is new.
  const bool is_alone = std::ranges::all_of(assignment.rubric.cases, &Case::large);
  const bool is_new =
      optimised.unreached && (is_alone || !optimised.unreached->includes(unchecked)) && run.outcome != Outcome::hung;
  if (suspect || is_new) {
    sim::SampleOptions sampling = debug_sample_options(assignment.rubric, c, record, suspect);
    sampling.choose = only_blocks(blocks_to_debug(record.blocks, suspect ? record.blocks_with_findings : 0, is_new));
    SimProgram::Sampled debug = program.sample(c, problem, {Code::debug}, sampling);
    // A debug run that was cut short where the optimised one was not cannot clear the findings.
    if (!debug.facts.stop && debug.record.obstacle) debug.facts.stop = debug.record.obstacle;
    run = decide_outcome(c, Backend::sim, optimised.facts, &debug.facts);
  }

  run.unreached = optimised.unreached;
  add_counts(optimised, run);
  if (c.overlap_counted && optimised.facts.stopped_by(FindingKind::unsupported))
    count_past_downloads(program, c, problem, run);
  const std::optional<Finding>& obstacle =
      optimised.facts.stopped_by(FindingKind::unsupported) ? optimised.facts.stop : record.obstacle;
  run.sample = {record.blocks.size(), record.blocks_launched, optimised.compared, obstacle ? obstacle->subject : ""};
  run.obstacle_line = obstacle ? obstacle->line : 0;
  for (Finding& finding : run.findings) {
    if (finding.kind == FindingKind::wrong_result && has_safety_error(run.findings)) finding.symptom = Symptom::follows;
  }
  return run;
}

}  // namespace gridmark
