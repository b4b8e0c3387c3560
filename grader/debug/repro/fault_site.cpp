#include "debug/repro/fault_site.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/checks/fault_reporter.h"
#include "cuda/sim/checks/race_checker.h"
#include "cuda/sim/warp.h"
#include "debug/trace/formatting.h"

namespace gridmark {
namespace {

MemoryKind memory_of(const sim::Region* region) {
  if (region == nullptr) return MemoryKind::nowhere;
  if (region->space == ptx::Space::shared) return MemoryKind::shared;
  return region->allocated ? MemoryKind::allocation : MemoryKind::other;
}

/// The base of the observers that look for a finding's site.
class SiteFinder : public sim::Observer {
 public:
  SiteFinder(ValueReader values, const Finding& finding) : finding_(finding), values_(std::move(values)) {}

  void on_command(const Command& /*command*/) override { launch_ = nullptr; }
  void on_launch(const sim::Launch& launch) override {
    ++launches_;
    launch_ = &launch;
  }

  std::optional<FaultSite> site;

 protected:
  /// A site in this thread of the running block, or in no thread while a copy runs.
  FaultSite site_in(std::uint32_t thread, MemoryKind memory) const {
    if (launch_ == nullptr) return {.memory = memory};
    return {.launch = launches_,
            .thread = sim::coordinates(thread, launch_->block),
            .block = launch_->block_index,
            .memory = memory};
  }
  std::string element_at(const sim::Region& region, std::uint32_t offset) const {
    return element_name(region.label.name, values_.extents(region),
                        offset / values_.element_bytes(region, sizeof(double)));
  }

  const Finding& finding_;

 private:
  ValueReader values_;
  const sim::Launch* launch_ = nullptr;
  int launches_ = 0;
};

/// Finds the first fault or barrier of which a FaultReporter makes the finding.
class FaultFinder : public SiteFinder {
 public:
  using SiteFinder::SiteFinder;

  void on_fault(const sim::MemoryFault& fault) override {
    if (site) return;
    reporter_.on_fault(fault);
    SiteKind kind = SiteKind::ordinary;
    if (fault.subscripts != nullptr) kind = SiteKind::subscript;
    if (fault.placement != nullptr) kind = SiteKind::array_placement;
    const MemoryKind memory = memory_of(fault.region);
    if (take_site(kind, fault.warp->thread(sim::first_lane(fault.lanes)), memory)) {
      site->earlier_stray_line = stray_line_ == fault.line ? 0 : stray_line_;
    } else if (stray_line_ == 0 && kind == SiteKind::ordinary && fault.kind != sim::FaultKind::unwritten &&
               (fault.kind == sim::FaultKind::misaligned || memory != MemoryKind::other)) {
      stray_line_ = fault.line;
    }
  }

  void on_fault(const sim::WarpFault& fault) override {
    if (site) return;
    reporter_.on_fault(fault);
    take_site(finding_.kind == FindingKind::barrier_divergence ? SiteKind::warp_mask : SiteKind::ordinary,
              fault.warp->thread(sim::first_lane(fault.lanes)), MemoryKind::other);
  }

  void on_barrier(const sim::Barrier& barrier) override {
    if (site) return;
    reporter_.on_barrier(barrier);
    take_site(SiteKind::ordinary, 0, MemoryKind::other);
  }

 private:
  /// Makes this the site if the reporter has just logged the finding.
  bool take_site(SiteKind kind, std::uint32_t thread, MemoryKind memory) {
    if (std::exchange(revision_, log_.revision()) == log_.revision()) return false;
    const auto is_wanted = [&](const Finding& logged) {
      return same_cause(logged, finding_) &&
             (logged.severity == Severity::error || finding_.severity != Severity::error);
    };
    if (std::ranges::none_of(log_.settle(false), is_wanted)) return false;
    site = site_in(thread, memory);
    site->kind = kind;
    return true;
  }

  FindingLog log_;
  sim::FaultReporter reporter_{log_};
  std::uint64_t revision_ = 0;
  int stray_line_ = 0;
};

/// Picks one of the racing pairs that a RaceChecker of its own finds. `checker` must be among the observers too.
class RaceFinder : public SiteFinder {
  FindingLog log_;

 public:
  using SiteFinder::SiteFinder;

  sim::RaceChecker checker{log_, [this](const sim::RacingPair& pair) { consider(pair); }};

 private:
  void consider(const sim::RacingPair& pair) {
    const Cause& cause = pair.cause;
    const bool across_warps = pair.relation != sim::Relation::same_warp;
    if (site && (site->across_warps || !across_warps)) return;
    if (cause.subject != finding_.subject ||
        std::minmax(cause.line, cause.other_line) != std::minmax(finding_.line, finding_.other_line) ||
        (finding_.severity == Severity::error && cause.rule != SeverityRule::error)) {
      return;
    }
    site = site_in(pair.thread, memory_of(&pair.region));
    if (cause.is_non_coherent) site->kind = SiteKind::non_coherent_load;
    if (pair.relation == sim::Relation::other_stream) site->kind = SiteKind::streams;
    site->across_warps = across_warps;
    site->element = element_at(pair.region, pair.offset);
  }
};

/// Finds the last thread to write the finding's array: at one offset if that is given, or else on the finding's line.
class LastWriterFinder : public SiteFinder {
 public:
  LastWriterFinder(const Function& function, const Finding& finding, std::optional<std::uint64_t> offset)
      : SiteFinder(ValueReader(function), finding), offset_(offset) {}

  void on_access(const sim::Access& access) override {
    const sim::Region& region = *access.region;
    if (!access.writes || region.space != ptx::Space::global || region.label.name != finding_.subject) return;
    for (const unsigned lane : sim::lanes_of(access.lanes)) {
      if (offset_ ? *offset_ - access.offsets[lane] >= access.width : access.line != finding_.line) continue;
      site = site_in(access.warp->thread(lane), memory_of(&region));
      site->element = element_at(region, offset_.value_or(access.offsets[lane]));
    }
  }

 private:
  std::optional<std::uint64_t> offset_;
};

/// Finds the last thread to come to the finding's line, which for a crash or a hang is where the run ended.
class LastVisitorFinder : public SiteFinder {
 public:
  using SiteFinder::SiteFinder;

  void on_line(const sim::Warp& warp, sim::Mask lanes, sim::LineMark mark) {
    if (mark.line == finding_.line) site = site_in(warp.thread(sim::first_lane(lanes)), MemoryKind::other);
  }
};

/// A large case's results are taken from the optimised build, which has to run anyway and is much quicker.
Code code_for_results(const DebugRun& debug) { return debug.chosen_case().large ? Code::optimised : Code::debug; }

std::optional<FaultSite> wrong_result_site(DebugRun& debug, const Finding& finding) {
  const Function& function = debug.function();
  const Observed observed = debug.run({.code = code_for_results(debug)});
  const std::optional<std::size_t> argument = function.find_argument(finding.subject);
  if (!argument || !observed.wrong_elements.contains(*argument)) return std::nullopt;
  const Argument& array = function.arguments[*argument];
  const std::uint64_t index = observed.wrong_elements.at(*argument);
  LastWriterFinder writes(function, finding, index * bytes_of(array.type));
  debug.run({.observers = {&writes}, .code = code_for_results(debug)});
  FaultSite site = writes.site.value_or(FaultSite{.memory = MemoryKind::allocation});
  site.element = element_name(array.name, extents_of(array, debug.chosen_case().sim_values), index);
  return site;
}

std::optional<FaultSite> changed_input_site(DebugRun& debug, const Finding& finding) {
  LastWriterFinder writes(debug.function(), finding, std::nullopt);
  debug.run({.observers = {&writes}, .code = code_for_results(debug)});
  return writes.site;
}

std::optional<FaultSite> stop_site(const Rerun& rerun, const ValueReader& values, const Finding& finding) {
  if (finding.line == 0) return std::nullopt;
  LastVisitorFinder visits(values, finding);
  rerun({{&visits}, std::bind_front(&LastVisitorFinder::on_line, &visits), Code::optimised});
  return visits.site;
}

std::optional<FaultSite> safety_site(const Rerun& rerun, const ValueReader& values, const Finding& finding, Code code,
                                     sim::Schedule schedule = sim::Schedule::forward) {
  if (finding.kind != FindingKind::race) {
    FaultFinder faults(values, finding);
    rerun({.observers = {&faults}, .code = code, .ends_at_findings = true});
    return faults.site;
  }
  RaceFinder races(values, finding);
  const std::vector<Finding> findings =
      rerun({.observers = {&races, &races.checker}, .code = code, .schedule = schedule, .ends_at_findings = true});
  // The races that the RaceChecker does not find are found by the server, in the host's calls.
  const bool recurs = std::ranges::any_of(
      findings, [&](const Finding& own) { return same_cause(own, finding) && own.severity == finding.severity; });
  return recurs && !races.site ? FaultSite{.kind = SiteKind::host_code} : races.site;
}

}  // namespace

bool has_fault_site(FindingKind kind) {
  using enum FindingKind;
  return concerns_safety({.kind = kind}) || is_one_of(kind, {wrong_result, input_modified, crash, timeout});
}

std::optional<FaultSite> find_fault_site(DebugRun& debug, const Finding& finding) {
  if (finding.kind == FindingKind::wrong_result) return wrong_result_site(debug, finding);
  if (finding.kind == FindingKind::input_modified) return changed_input_site(debug, finding);
  // A race's element is named as `trace` will read the name, which takes the types of the submission's own arrays.
  ArrayTypes types;
  const Rerun rerun = [&](Watch watch) {
    if (finding.kind == FindingKind::race) {
      watch.observers.insert(watch.observers.begin(), &types);
      watch.on_line = watching_types(types).on_line;
    }
    return debug.run(watch).run.findings;
  };
  std::optional<FaultSite> site = find_fault_site(rerun, ValueReader(debug.function(), &types), finding);
  if (site) site->element = debug.names().with_short_names(site->element);
  return site;
}

std::optional<FaultSite> find_fault_site(const Rerun& rerun, const ValueReader& values, const Finding& finding) {
  if (!concerns_safety(finding)) return stop_site(rerun, values, finding);
  if (std::optional<FaultSite> site = safety_site(rerun, values, finding, Code::debug)) return site;
  std::optional<FaultSite> site = safety_site(rerun, values, finding, Code::optimised);
  if (site) {
    site->is_only_optimised = true;
  } else if (finding.kind == FindingKind::race) {
    site = safety_site(rerun, values, finding, Code::debug, sim::Schedule::reversed);
    if (site) site->schedule = sim::Schedule::reversed;
  }
  return site;
}

}  // namespace gridmark
