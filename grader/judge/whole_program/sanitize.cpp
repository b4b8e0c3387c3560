#include "judge/whole_program/sanitize.h"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/sim/checks/lock_watch.h"
#include "judge/case/debug_findings.h"
#include "judge/whole_program/handled_failures.h"
#include "judge/whole_program/unwritten_values.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Once it has confirmed the findings and come to every kernel, the unoptimised build gets this fraction of the budget.
constexpr std::uint64_t kDebugFraction = 20;
/// To get that far, it may take this many times the optimised build's instructions, but at most this many budgets.
constexpr std::uint64_t kWorstDebugSlowdown = 40, kMostDebugBudgets = 10;

/// Only `stop` may be wrong about the program, which can rightly take any time and memory.
Finding judged_stop(const ProgramFacts& facts) {
  using enum FindingKind;
  const Finding& stop = facts.stop.value();
  Finding finding = stop;
  if (facts.cut && stop.kind == unsupported) {
    const sim::LaunchCut& cut = *facts.cut;
    const std::string blocks = cut.blocks == 1
                                   ? "part of its one block"
                                   : fmt::format("a sample of {} of its {} blocks{}", cut.blocks_run(), cut.blocks,
                                                 cut.is_in_block ? ", the last unfinished" : "");
    finding.message = fmt::format("launch {}, of {}, is too much work to simulate, so the run stopped after {}",
                                  cut.launch + 1, cut.kernel, blocks);
    finding.help =
        "what was found is certain, but the rest was not checked: try smaller sizes or fewer launches, or a higher "
        "--work";
  } else if (stop.kind == forbidden) {
    finding = unsupported_finding("a program that starts other processes or uses the network", stop.line);
    finding.help = "the sandbox allows threads, and files in the program's own folder: take that call out";
  } else if (stop.kind == resource_limit || (stop.kind == timeout && !stop.is_proved_hang)) {
    finding = unsupported_finding("this program to its end", stop.line);
    finding.message += ": " + replaced(stop.message, " in one case", "");
    finding.help =
        "look for a loop that never ends, such as one that reads on past the end of its input, or try smaller sizes; "
        "--seconds and --work raise the limits of time and work";
  }
  return finding;
}

/// A failed call is an error until it is excused. An unwritten read is one if its value matters.
std::vector<Finding> findings_of(const ProgramFacts& facts, bool unwritten_matters) {
  const auto is_unwritten = [](const Finding& finding) { return finding.kind == FindingKind::uninitialized_read; };
  std::vector<Finding> findings = facts.log.settle(false);
  std::erase_if(findings, is_unwritten);
  std::ranges::copy_if(facts.log.settle(!unwritten_matters), std::back_inserter(findings), is_unwritten);
  if (facts.stop) findings.push_back(judged_stop(facts));
  return findings;
}

/// A program that did not get what it asked for is not to blame for how it goes on.
void add_denial(const ProgramFacts& facts, std::vector<Finding>& findings) {
  if (!facts.denial) return;
  if (!facts.launched_after_denial)
    std::erase_if(findings, [](const Finding& finding) { return finding.kind == FindingKind::crash; });
  const bool went_on = facts.launched_after_denial && facts.exit_status.value_or(0) == 0;
  findings.push_back({.kind = FindingKind::unsupported,
                      .severity = went_on ? Severity::warning : Severity::unjudged,
                      .line = facts.denial->line,
                      .subject = facts.denial->what,
                      .message = "the sandbox does not allow " + facts.denial->what,
                      .help = "the program may read its own folder, and write files by relative paths, which go to a "
                              "scratch folder; it may not run commands"});
}

std::uint64_t debug_limit(const ProgramFacts& optimised, std::uint64_t budget) {
  return std::clamp(kWorstDebugSlowdown * optimised.instructions, budget, kMostDebugBudgets * budget);
}

sim::WorkBound debug_bound(const ProgramFacts& optimised, std::uint64_t budget) {
  sim::WorkBound bound{budget / kDebugFraction, std::max(optimised.findings_end, optimised.last_new_kernel),
                       debug_limit(optimised, budget), optimised.cut};
  // The optimiser may turn an endless loop into a very long one, and may leave it no instruction on its own line.
  const bool is_in_block =
      optimised.cut ? optimised.cut->is_in_block : optimised.stop && optimised.stop->is_proved_hang;
  if (is_in_block && optimised.findings_end == sim::RunPoint{0, 0}) {
    bound.needed = {optimised.end.first, optimised.end.second - 1};
    bound.limit = budget;
  }
  // Host code that ran out of time would only do so again.
  if (optimised.stop && (optimised.stop->kind == FindingKind::timeout || optimised.is_stopped_in_callback) &&
      optimised.end.second == 0)
    bound.last_launch = optimised.end.first - 1;
  return bound;
}

/// Lets the unoptimised build run every launch that the optimised one ran whole. No other's results reach the host.
sim::WorkBound whole_launches(const ProgramFacts& optimised, std::uint64_t budget) {
  sim::WorkBound bound = debug_bound(optimised, budget);
  bound.needed = sim::kEndOfRun;
  bound.limit = debug_limit(optimised, budget);
  if (optimised.cut) bound.cut = {.launch = optimised.cut->launch};
  return bound;
}

/// Whether the debug run got past all the blocks in which the optimised run had findings, or ended as that did.
bool has_covered(const ProgramFacts& debug, const ProgramFacts& optimised) {
  if (!debug.stop || debug.end > optimised.findings_end) return true;
  if (debug.cut) return debug.end == optimised.findings_end && (!debug.cut->is_in_block);
  return optimised.stop && !optimised.cut && optimised.stop->kind == debug.stop->kind && debug.end == optimised.end;
}

/// The line of the first read of a value that nothing wrote.
std::optional<int> unwritten_read(const ProgramFacts& facts) {
  const std::vector<Finding> findings = facts.log.settle(false);
  const auto read = std::ranges::find(findings, FindingKind::uninitialized_read, &Finding::kind);
  return read == findings.end() ? std::nullopt : std::optional(read->line);
}

Finding undecided_read(int line) {
  Finding finding =
      unsupported_finding("the unoptimised build far enough to see whether an unwritten value matters", line);
  finding.help = "set what this line reads before it is read, or try smaller sizes or a higher --work";
  return finding;
}

std::vector<Finding> with_names(const std::vector<Finding>& unnamed, const AllocationNames& names) {
  // Allocations that one line makes in a loop have one name, and so their findings have one cause.
  std::vector<Finding> findings;
  for (const Finding& each : unnamed) {
    const Finding finding = names.named(each);
    const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
      return same_cause(other, finding) && other.severity == finding.severity;
    });
    if (known == findings.end()) {
      findings.push_back(finding);
    } else {
      known->count += finding.count;
    }
  }
  return findings;
}

}  // namespace

Sanitized sanitize(ProgramSimulator& program, ProgramRunOptions first) {
  const std::uint64_t budget = first.bound.budget;
  sim::LockWatch locks;
  first.observers.push_back(&locks);
  first.counts = true;
  const ProgramFacts optimised = program.run(first);
  const sim::WorkBound bound = debug_bound(optimised, budget);

  std::vector<Finding> findings = findings_of(optimised, false);
  if (optimised.end > sim::RunPoint{0, 0}) {
    const ProgramFacts debug = program.run({.code = Code::debug, .bound = bound});
    const bool is_covered = has_covered(debug, optimised);
    std::optional<int> unwritten_line = unwritten_read(debug);
    if (!unwritten_line && !is_covered) unwritten_line = unwritten_read(optimised);
    const Agreement varied =
        unwritten_line ? vary_unwritten_values(program, whole_launches(optimised, budget)) : Agreement::same;
    const bool matters = varied == Agreement::different;
    findings = findings_of(optimised, matters);
    if (debug.stop && debug.stop->is_proved_hang && optimised.cut) findings.back() = *debug.stop;
    const std::optional<int> doubtful_line = take_confirmed({findings_of(debug, matters), is_covered}, findings);
    if (doubtful_line && !has_safety_error(findings))
      findings.push_back(unsupported_finding("the unoptimised build far enough to confirm a warning", *doubtful_line));
    if (unwritten_line && varied == Agreement::undecided && !optimised.stop && !has_error(findings))
      findings.push_back(undecided_read(*unwritten_line));
    if (locks.may_lock() && !debug.stop && !has_safety_error(findings)) {
      const ProgramRunOptions reversed{
          .code = Code::debug, .bound = {bound.budget}, .schedule = sim::Schedule::reversed};
      take_races_from_reversed(program.run(reversed).log, findings);
    }
  }
  excuse_handled_failures(program, optimised, first.bound, findings);
  // After an error, what was left unwritten most likely follows from that.
  if (!has_error(findings)) std::ranges::copy(optimised.download_log.settle(true), std::back_inserter(findings));
  add_denial(optimised, findings);

  ProgramRun run{with_names(findings, optimised.names), optimised.output,
                 optimised.stop ? std::nullopt : optimised.exit_status, optimised.counters};
  run.accesses = optimised.accesses;
  for (WarpAccess& access : run.accesses) {
    access.array = optimised.names.with_short_names(access.array);
    for (std::string& element : access.elements) element = optimised.names.with_short_names(element);
  }
  if (const auto& cut = optimised.cut) run.sample = {cut->kernel, cut->launch + 1, cut->blocks_run(), cut->blocks};
  return {std::move(run), std::move(findings), optimised.names, bound};
}

}  // namespace gridmark
