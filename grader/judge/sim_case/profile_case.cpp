#include "judge/sim_case/profile_case.h"

#include <algorithm>
#include <cmath>

#include "cuda/sim/profiling/profiler.h"
#include "lab/case_values.h"

namespace gridmark {
namespace {

/// In warp instructions.
constexpr std::uint64_t kProfileBudget = 500000, kLongestProfiledBlock = 1500000, kLongestWholeRun = 20000000;
/// Each smaller size that is tried has this many times less work than the one before.
constexpr double kShrinkage = 24;
constexpr int kMostShrinks = 5;
/// Blocks that wait for one another cannot be sampled. They are run whole, at a size with at most these work items.
constexpr double kMostWholeItems = 500000;

struct Attempt {
  WorkloadProfile profile;
  bool has_all_launches = false;
  bool has_long_block = false;
  double work_items = 0, array_bytes = 0;

  bool is_complete() const {
    return has_all_launches && std::ranges::all_of(profile.kernels, &KernelProfile::is_counted);
  }
};

enum class Blocks : std::uint8_t { sample, all };

Attempt attempt_at(SimProgram& program, const Case& c, const Values& values, int multiprocessors, Blocks blocks) {
  const Assignment& assignment = program.assignment();
  const Problem problem(assignment.lab, assignment.oracle, c, values);
  const std::uint64_t seed = case_seed(assignment.rubric.seed, c.name, 0);
  sim::Profiler profiler;
  const SimRunOptions options{.instruction_limit = kLongestWholeRun, .observers = {&profiler}};
  Attempt attempt{.work_items = problem.function.work_items(values),
                  .array_bytes = static_cast<double>(problem.function.array_bytes(values))};
  RunFacts facts;
  std::optional<Finding> obstacle;
  if (blocks == Blocks::all) {
    facts = program.simulate(c, problem, Expectation(problem, seed), options).facts;
  } else {
    SimProgram::Sampled sampled = program.sample(c, problem, options,
                                                 {.seed = seed,
                                                  .budget = kProfileBudget,
                                                  .longest_block = kLongestProfiledBlock,
                                                  .only_counts = true,
                                                  .profiler = &profiler,
                                                  .multiprocessors = multiprocessors});
    facts = std::move(sampled.facts);
    obstacle = sampled.record.obstacle;
    attempt.has_long_block = std::ranges::any_of(sampled.record.blocks, [](const sim::BlockRun& block) {
      return block.is_abandoned && block.cost > kLongestProfiledBlock;
    });
  }
  attempt.profile = profiler.finish([&](std::size_t kernel) { return program.kernel_info(kernel); });
  attempt.has_all_launches = !facts.stop;
  if (facts.stop) obstacle = facts.stop;
  attempt.profile.obstacle = obstacle ? obstacle->message : "";
  attempt.profile.has_error =
      std::ranges::any_of(decide_outcome(c, Backend::sim, facts).findings, [](const Finding& finding) {
        return finding.severity == Severity::error && finding.kind != FindingKind::unsupported;
      });
  return attempt;
}

/// Shrinks every extent alike, to about this many work items. An odd extent stays odd, so that rows stay unaligned, but
/// all nearly fill their last tiles, whose share of the work would otherwise grow.
std::optional<Values> shrunk(const Function& function, const Case& c, double work_items) {
  constexpr double kAlignment = 32, kStep = 0.9;
  constexpr int kMostSteps = 200;
  for (int step = 1; step <= kMostSteps; ++step) {
    const double factor = std::pow(kStep, step);
    Values values = c.values;
    for (const std::size_t axis : function.size) {
      const double whole = std::max(std::floor(factor * values[axis] / kAlignment), 1.0);
      values[axis] = std::min(values[axis], kAlignment * whole - std::fmod(values[axis], 2));
    }
    if (function.work_items(values) <= work_items && !mistake_in(function, values, c.start)) return values;
  }
  return std::nullopt;
}

/// Adds the counts of `from` to the kernel's. Its work and its footprint grow by these factors.
void add_scaled(const KernelProfile& from, double work, double bytes, KernelProfile& kernel) {
  for (const auto& [line, counts] : from.lines) kernel.lines[line].add(counts, work);
  kernel.path = {kernel.path.cycles + work * from.path.cycles, kernel.path.misses + work * from.path.misses};
  for (DramFootprint KernelProfile::*way : {&KernelProfile::read, &KernelProfile::written}) {
    (kernel.*way).bytes += bytes * (from.*way).bytes;
    (kernel.*way).stretches += bytes * (from.*way).stretches;
  }
  kernel.array_bytes += bytes * from.array_bytes;
  kernel.is_counted = true;
}

/// Shares out what each kernel did in the small run among its launches at full size, by their numbers of blocks.
void take_missing_counts(const Attempt& small, Attempt& full) {
  const double work = full.work_items / small.work_items, bytes = full.array_bytes / small.array_bytes;
  std::map<std::string, double> blocks;
  for (const KernelProfile& kernel : full.profile.kernels) blocks[kernel.name] += kernel.blocks() * kernel.launches;
  for (KernelProfile& kernel : full.profile.kernels) {
    if (kernel.is_counted) continue;
    for (const KernelProfile& from : small.profile.kernels) {
      const double share = from.launches * kernel.blocks() / blocks[kernel.name];
      if (from.name == kernel.name) add_scaled(from, share * work, share * bytes, kernel);
    }
  }
  full.profile.blocks_run += small.profile.blocks_run;
  full.profile.has_error = full.profile.has_error || small.profile.has_error;
}

/// The host makes too many calls to follow, so the case is tried with fewer steps: its largest whole setting is cut.
std::optional<Attempt> with_fewer_steps(SimProgram& program, const Case& c, int multiprocessors) {
  constexpr double kFewSteps = 256;
  const Function& function = function_of(program.assignment().lab, c);
  Values values = c.values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_setting(function, i) && is_integer(function.arguments[i].type)) values[i] = std::min(values[i], kFewSteps);
  }
  const double factor = function.work_items(c.values) / function.work_items(values);
  if (factor <= 1 || mistake_in(function, values, c.start)) return std::nullopt;
  Attempt attempt = attempt_at(program, c, values, multiprocessors, Blocks::sample);
  if (!attempt.is_complete()) return std::nullopt;
  // What is launched once is taken to hold the loop over the steps.
  const bool host_loops =
      std::ranges::any_of(attempt.profile.kernels, [](const KernelProfile& kernel) { return kernel.launches > 1; });
  for (KernelProfile& kernel : attempt.profile.kernels) {
    if (kernel.launches > 1) kernel.launches = std::llround(factor * kernel.launches);
    if (!host_loops) add_scaled(KernelProfile(kernel), factor - 1, 0, kernel);
  }
  TransferProfile& transfers = attempt.profile.transfers;
  if (transfers.count >= kFewSteps) {
    for (double* count : {&transfers.count, &transfers.copied_bytes, &transfers.filled_bytes, &transfers.host_bytes})
      *count *= factor;
  }
  attempt.profile.scaled_from = default_case_name(program.assignment().lab, c, values);
  return attempt;
}

}  // namespace

WorkloadProfile profile_case(SimProgram& program, const Case& c, int multiprocessors) {
  const Lab& lab = program.assignment().lab;
  Attempt full = attempt_at(program, c, c.values, multiprocessors, Blocks::sample);
  if (full.is_complete()) return full.profile;
  if (std::optional<Attempt> shorter = with_fewer_steps(program, c, multiprocessors)) return shorter->profile;

  double work_items = full.work_items;
  bool can_sample = full.has_long_block;
  for (int shrinks = 0; shrinks < kMostShrinks && full.has_all_launches && !full.is_complete(); ++shrinks) {
    work_items = can_sample ? work_items / kShrinkage : std::min(work_items, kMostWholeItems);
    const std::optional<Values> values =
        work_items < full.work_items ? shrunk(function_of(lab, c), c, work_items) : c.values;
    if (!values) break;
    const Attempt small = attempt_at(program, c, *values, multiprocessors, can_sample ? Blocks::sample : Blocks::all);
    if (small.is_complete()) {
      take_missing_counts(small, full);
      full.profile.scaled_from = default_case_name(lab, c, *values);
    }
    if (small.is_complete() || !can_sample) break;
    can_sample = small.has_long_block;
  }
  if (full.is_complete()) {
    full.profile.obstacle.clear();
  } else {
    full.profile.kernels.clear();
  }
  return full.profile;
}

}  // namespace gridmark
