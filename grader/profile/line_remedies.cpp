#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "profile/remedies.h"

namespace gridmark {
namespace {

/// Passes for each one that is needed. Rows of a tile that a warp straddles stay below this.
constexpr double kLeastConflict = 1.75;
/// The share of a kernel's instruction slots that one branch must leave idle. Guards and halos stay below this.
constexpr double kLeastIdleShare = 0.4;
/// How often a line must load each byte of the kernel's inputs. Stencils, which L1 serves well, stay below this.
constexpr double kLeastRereading = 16;
/// Tiles are taken to cut a line's loads by this much.
constexpr double kTileReuse = 4;

/// Takes the surplus of the scattered requests out of the traffic.
void coalesce(GlobalWork& all, const GlobalWork& scattered) {
  if (scattered.requests == 0) return;
  const GlobalWork before = all;
  all.add(scattered, scattered.needed_sectors / scattered.sectors - 1);
  all.requests = before.requests;
  all.cache_lines = std::min(all.cache_lines, before.cache_lines - scattered.cache_lines + scattered.requests);
  all.l2_lines = std::min(all.l2_lines, all.cache_lines);
}

std::optional<Advice> mend_scatter(const KernelProfile& /*kernel*/, LineWork& work) {
  const bool loads = work.scattered_loads.requests > 0, stores = work.scattered_stores.requests > 0;
  if (!loads && !stores) return std::nullopt;
  GlobalWork scattered = work.scattered_loads;
  scattered.add(work.scattered_stores);
  const bool is_indirect = work.indirect_sectors > scattered.sectors / 2;
  coalesce(work.loads, work.scattered_loads);
  coalesce(work.stores, work.scattered_stores);
  return Advice{
      .topic = Topic::coalescing,
      .message =
          fmt::format("uncoalesced {}: a warp touches {:.0f} sectors of 32 bytes where {:.0f} would hold its data",
                      loads && stores ? "loads and stores"
                      : loads         ? "loads"
                                      : "stores",
                      scattered.sectors / scattered.requests, scattered.needed_sectors / scattered.requests),
      .help = is_indirect ? "these addresses depend on loaded data, so some of this may lie in the problem itself"
                          : "a warp is fastest when neighbouring values of threadIdx.x touch neighbouring elements",
      .may_be_inherent = is_indirect};
}

std::optional<Advice> mend_conflicts(const KernelProfile& kernel, LineWork& work) {
  const double needed = work.shared_passes - work.bank_conflicts, factor = work.shared_passes / needed;
  if (work.bank_conflicts == 0 || factor < kLeastConflict) return std::nullopt;
  const bool is_atomic = work.shared_atomics > 0;
  const LineWork all = kernel.total();
  const double scattered = all.scattered_loads.sectors + all.scattered_stores.sectors - all.indirect_sectors;
  const bool scatters_too = scattered > (all.loads.sectors + all.stores.sectors) / 2;
  work.shared_passes = needed;
  return Advice{.topic = Topic::bank_conflicts,
                .message = fmt::format(
                    "bank conflicts: the shared memory accesses here take {:.2g} times the passes that they need{}",
                    factor, scatters_too ? ", and most of the kernel's global traffic is uncoalesced" : ""),
                .help = is_atomic ? "if the data choose the addresses, some conflicts cannot be avoided"
                                  : "a warp's threads ask one bank for different words; pad the array's rows, or let "
                                    "threadIdx.x pick the last index",
                .may_be_inherent = is_atomic};
}

std::optional<Advice> mend_rereading(const KernelProfile& kernel, LineWork& work) {
  constexpr double kSector = 32;
  const double times = kSector * work.loads.needed_sectors / kernel.read.bytes;
  if (!(times >= kLeastRereading) || kernel.shared_bytes > 0 || work.scattered_loads.requests > 0) return std::nullopt;
  work.loads.add(GlobalWork(work.loads), 1 / kTileReuse - 1);
  return Advice{.topic = Topic::reuse,
                .message = fmt::format("warps load about {:.0f} times as much here as the kernel's inputs hold", times),
                .help = "data that many threads need can be loaded once into shared memory, and used from there"};
}

std::optional<Advice> mend_atomics(const KernelProfile& kernel, LineWork& work) {
  if (work.atomic_turns == 0) return std::nullopt;
  const double atomics = work.atomics;
  work.atomic_turns = work.atomics = 0;
  work.stores = {};
  return Advice{
      .topic = Topic::atomics,
      .message = fmt::format(
          "about {:.0f} atomics in a launch go to a few addresses in global memory, and take turns there", atomics),
      .help = kernel.shared_bytes == 0 ? "combine the values within each block first, so that a block makes few atomics"
                                       : "let each block combine more of the values before it makes its atomics",
      .may_be_inherent = std::round(atomics / kernel.blocks()) <= 1};
}

std::optional<Advice> mend_doubles(const KernelProfile& /*kernel*/, LineWork& work) {
  if (work.widenings == 0) return std::nullopt;
  work.special -= work.widenings;
  work.instructions -= work.widenings;
  work.fp32 += work.fp64;
  work.fp64 = 0;
  return Advice{.topic = Topic::doubles,
                .message = "this line converts between float and double, which is slow",
                .help = "if single precision is enough, use float variables, and literals such as 2.0f"};
}

/// The idle lanes are those of the lines after the branch, so the whole kernel's work shrinks.
std::optional<Remedy> divergence_remedy(const KernelProfile& kernel, int line, double all_instructions) {
  const double share = kernel.lines.at(line).idle_instructions / all_instructions;
  if (!(share >= kLeastIdleShare)) return std::nullopt;
  Remedy remedy{
      {.topic = Topic::divergence,
       .line = line,
       .message = fmt::format("divergence: warps split at this branch, which leaves {:.0f}% of the kernel's lanes idle",
                              100 * share),
       .help = "a warp runs each side of a branch in turn; where you can, let whole warps take the same side"},
      kernel};
  for (auto& [number, work] : remedy.mended.lines) work.add(LineWork(work), -share);
  for (CriticalPath* path : {&remedy.mended.path, &remedy.mended.longest_path})
    *path = {path->cycles * (1 - share), path->misses * (1 - share)};
  return remedy;
}

}  // namespace

std::vector<Remedy> line_remedies(const KernelProfile& kernel) {
  std::vector<Remedy> remedies;
  const double all_instructions = kernel.total().instructions;
  for (const auto& [line, counted] : kernel.lines) {
    for (const auto mend : {mend_scatter, mend_conflicts, mend_rereading, mend_atomics, mend_doubles}) {
      LineWork work = counted;
      std::optional<Advice> advice = mend(kernel, work);
      if (!advice) continue;
      advice->line = line;
      KernelProfile& mended = remedies.emplace_back(Remedy{std::move(*advice), kernel}).mended;
      mended.lines[line] = work;
      if (mend == mend_rereading) mended.path.misses /= kTileReuse;
    }
    if (std::optional<Remedy> remedy = divergence_remedy(kernel, line, all_instructions)) remedies.push_back(*remedy);
  }
  return remedies;
}

}  // namespace gridmark
