#include "debug/repro/fault_site.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "cuda/sim/warp.h"
#include "debug/trace/formatting.h"

namespace gridmark {
namespace {

/// RaceFinder keeps one read and one write for each warp, and a block has at most 32 warps.
constexpr std::size_t kMostAccessesPerWord = 72;

MemoryKind memory_of(const sim::Region* region) {
  if (region == nullptr) return MemoryKind::nowhere;
  if (region->space == ptx::Space::shared) return MemoryKind::shared;
  return region->allocated ? MemoryKind::allocation : MemoryKind::other;
}

/// The base of the observers that look for a finding's site.
class SiteFinder : public sim::Observer {
 public:
  explicit SiteFinder(const Finding& finding) : finding_(finding) {}

  void on_launch(const sim::Launch& /*launch*/) override { ++launches_; }

  std::optional<FaultSite> site;

 protected:
  FaultSite site_of(const sim::Warp& warp, unsigned lane, const sim::Region* region) const {
    return {.launch = launches_,
            .thread = sim::coordinates(warp.thread(lane), warp.launch->block),
            .block = warp.launch->block_index,
            .memory = memory_of(region)};
  }

  const Finding& finding_;
  int launches_ = 0;
};

/// Finds the first invalid access or uninitialised read that matches the finding.
class FaultFinder : public SiteFinder {
 public:
  using SiteFinder::SiteFinder;

  void on_fault(const sim::MemoryFault& fault) override {
    if (site) return;
    FindingKind kind = FindingKind::out_of_bounds;
    if (fault.kind == sim::FaultKind::misaligned) kind = FindingKind::misaligned;
    if (fault.kind == sim::FaultKind::unwritten) kind = FindingKind::uninitialized_read;
    const MemoryKind memory = memory_of(fault.region);
    const bool same_array = fault.region == nullptr || fault.region->label.name == finding_.subject;
    if (kind == finding_.kind && fault.line == finding_.line && same_array) {
      site = site_of(*fault.warp, sim::first_lane(fault.lanes), fault.region);
      site->earlier_stray_line = stray_line_ == fault.line ? 0 : stray_line_;
    } else if (stray_line_ == 0 && kind != FindingKind::uninitialized_read &&
               (kind == FindingKind::misaligned || memory != MemoryKind::other)) {
      stray_line_ = fault.line;
    }
  }

  void on_fault(const sim::WarpFault& fault) override {
    if (site || fault.line != finding_.line || fault.name != finding_.subject) return;
    site = site_of(*fault.warp, sim::first_lane(fault.lanes), nullptr);
    site->memory = MemoryKind::other;
  }

 private:
  int stray_line_ = 0;
};

/// The race checker has already decided that there is a race. This only finds an example: two accesses to one word
/// with no barrier between them. If the race is an error, a write counts only if it changes the value.
class RaceFinder : public SiteFinder {
 public:
  RaceFinder(const Lab& lab, const Finding& finding) : SiteFinder(finding), values_(lab) {}

  void on_launch(const sim::Launch& launch) override {
    SiteFinder::on_launch(launch);
    accesses_.clear();
  }
  void on_block(const sim::Launch& /*launch*/) override { block_start_ = ++epoch_; }
  void on_barrier(const sim::Barrier& /*barrier*/) override { ++epoch_; }

  void on_access(const sim::Access& access) override {
    const sim::Region& region = *access.region;
    if (site && site->across_warps) return;
    if (region.label.name != finding_.subject || (access.line != finding_.line && access.line != finding_.other_line))
      return;
    for (const unsigned lane : sim::lanes_of(access.lanes)) {
      const std::uint32_t step = std::min<std::uint32_t>(access.width, 4);
      for (std::uint32_t part = 0; part < access.width; part += step) {
        const std::uint32_t offset = access.offsets[lane] + part;
        const bool same_value =
            access.writes && region.is_written(offset, step) &&
            std::memcmp(&region.bytes[offset], access.stored + lane * access.width + part, step) == 0;
        if (!same_value || finding_.severity != Severity::error) record(access, lane, offset);
      }
    }
  }

 private:
  struct WordAccess {
    std::uint64_t epoch;
    std::uint32_t thread;
    int line;
    bool writes;
    sim::AccessKind kind;
  };

  bool conflict(const WordAccess& earlier, const WordAccess& now) const {
    if (!earlier.writes && !now.writes) return false;
    if (earlier.kind == sim::AccessKind::atomic && now.kind == sim::AccessKind::atomic) return false;
    if (std::minmax(earlier.line, now.line) != std::minmax(finding_.line, finding_.other_line)) return false;
    const bool fetched = earlier.kind == sim::AccessKind::texture || now.kind == sim::AccessKind::texture;
    return fetched || earlier.epoch < block_start_ || earlier.thread != now.thread;
  }

  void record(const sim::Access& access, unsigned lane, std::uint32_t offset) {
    const sim::Region& region = *access.region;
    const WordAccess now{epoch_, access.warp->thread(lane), access.line, access.writes, access.kind};
    std::vector<WordAccess>& earlier = accesses_[offset];
    const bool shared = region.space == ptx::Space::shared;
    std::erase_if(earlier,
                  [&](const WordAccess& t) { return t.epoch != epoch_ && (shared || t.epoch >= block_start_); });
    bool known = false;
    for (const WordAccess& other : earlier) {
      const bool same_warp = other.epoch == epoch_ && other.thread / sim::kLanes == access.warp->index;
      known = known || (same_warp && other.line == now.line && other.writes == now.writes);
      if (!conflict(other, now) || (site && (same_warp || site->across_warps))) continue;
      site = site_of(*access.warp, lane, &region);
      site->across_warps = !same_warp;
      site->element =
          element_name(region.label.name, region.label.extents, offset / values_.element_bytes(region, sizeof(double)));
    }
    if (!known && earlier.size() < kMostAccessesPerWord) earlier.push_back(now);
  }

  ValueReader values_;
  std::uint64_t epoch_ = 0;        ///< rises at each barrier and at the start of each block
  std::uint64_t block_start_ = 0;  ///< the first epoch of the running block
  std::unordered_map<std::uint32_t, std::vector<WordAccess>> accesses_;
};

/// Finds the last thread to write one element of a result.
class LastWriterFinder : public SiteFinder {
 public:
  LastWriterFinder(const Finding& finding, std::uint64_t offset) : SiteFinder(finding), offset_(offset) {}

  void on_access(const sim::Access& access) override {
    const sim::Region& region = *access.region;
    if (!access.writes || region.space != ptx::Space::global || region.label.name != finding_.subject) return;
    for (const unsigned lane : sim::lanes_of(access.lanes)) {
      if (offset_ - access.offsets[lane] < access.width) site = site_of(*access.warp, lane, &region);
    }
  }

 private:
  std::uint64_t offset_;
};

/// The site of a wrong result is the last write to the first NaN, or else to the element with the largest error.
std::optional<FaultSite> worst_element(DebugRun& debug, const Lab& lab, const Case& c, const Finding& finding) {
  sim::Observer no_observer;
  const Observed observed = debug.run(c, no_observer);
  const std::optional<std::size_t> argument = lab.find_argument(finding.subject);
  if (!argument || observed.actual.empty()) return std::nullopt;
  const Argument& array = lab.arguments[*argument];
  const std::vector<double>&actual = observed.actual[*argument], &expected = observed.expectation.expected[*argument];
  std::size_t worst = 0;
  double largest = 0;
  for (std::size_t i = 0; i < actual.size() && !std::isnan(largest); ++i) {
    const double error = std::fabs(actual[i] - expected[i]);
    if (error <= largest) continue;
    largest = error;
    worst = i;
  }
  LastWriterFinder writes(finding, worst * bytes_of(array.type));
  debug.run(c, writes);
  FaultSite site = writes.site.value_or(FaultSite{.memory = MemoryKind::allocation});
  site.element = element_name(array.name, extents_of(array, c.sim_values), worst);
  return site;
}

}  // namespace

bool has_fault_site(FindingKind kind) {
  using enum FindingKind;
  return kind == out_of_bounds || kind == misaligned || kind == uninitialized_read || kind == race ||
         kind == wrong_result;
}

std::optional<FaultSite> find_fault_site(DebugRun& debug, const Lab& lab, const Case& c, const Finding& finding) {
  if (finding.kind == FindingKind::race) {
    RaceFinder races(lab, finding);
    debug.run(c, races);
    return races.site;
  }
  if (finding.kind == FindingKind::wrong_result) return worst_element(debug, lab, c, finding);
  FaultFinder faults(finding);
  debug.run(c, faults);
  return faults.site;
}

}  // namespace gridmark
