#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "profile/remedies.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint32_t kUsualThreads = 256;
/// Below these shares, a grid, a warp or a multiprocessor counts as mostly empty.
constexpr double kThinGrid = 0.25, kThinWarp = 0.75, kLowOccupancy = 0.4;
/// A grid of this many times the blocks that a card holds keeps it evenly busy.
constexpr int kAmpleWaves = 8;
/// Work is not worth sharing out beyond this many instructions for each warp.
constexpr double kFewestInstructions = 200;

std::optional<Remedy> more_blocks(const KernelProfile& kernel, const CardModel& card, const Occupancy& occupancy) {
  const auto blocks = static_cast<std::uint64_t>(kernel.blocks());
  const int room = occupancy.blocks * card.multiprocessors;
  const bool leaves_some_idle = kernel.blocks() <= kThinWarp * card.multiprocessors;
  if (!leaves_some_idle && kernel.blocks() > kThinGrid * room) return std::nullopt;
  const double useful_blocks = kernel.total().instructions / (kFewestInstructions * kernel.warps());
  if (useful_blocks < 2 * kernel.blocks()) return std::nullopt;
  Remedy remedy{{Topic::occupancy, kernel.line}, kernel};
  remedy.advice.message =
      leaves_some_idle
          ? fmt::format("{} is launched with only {}, so it uses {} of the {}'s {} multiprocessors (SMs)", kernel.name,
                        counted(blocks, "block"), blocks, card.name, card.multiprocessors)
          : fmt::format("{} is launched with only {} blocks, where the {}'s {} multiprocessors (SMs) hold {} at once",
                        kernel.name, blocks, card.name, card.multiprocessors, room);
  remedy.advice.help =
      "a block runs on one multiprocessor; share the work among more blocks, with less for each thread";
  remedy.mended.grid = {static_cast<std::uint32_t>(std::min<double>(kAmpleWaves * room, useful_blocks)), 1, 1};
  remedy.mended.longest_path = {};
  return remedy;
}

std::optional<Remedy> larger_blocks(const KernelProfile& kernel, const Occupancy& occupancy) {
  const double filled = kernel.threads() / (32.0 * kernel.warps());
  if (filled > kThinWarp && kernel.warps() > 2) return std::nullopt;
  Remedy remedy{{Topic::occupancy, kernel.line}, kernel};
  remedy.advice.message = fmt::format("{} has blocks of only {}", kernel.name, counted(kernel.threads(), "thread"));
  if (filled <= kThinWarp) {
    remedy.advice.message += fmt::format(", which leave {:.0f}% of their warps' lanes empty", 100 * (1 - filled));
  } else if (occupancy.limit == OccupancyLimit::blocks) {
    remedy.advice.message += fmt::format(", and a multiprocessor holds at most {} blocks: the occupancy is {:.0f}%",
                                         occupancy.blocks, 100 * occupancy.share);
  } else {
    remedy.advice.message += fmt::format(", so the card has {:.0f} blocks to start", kernel.blocks());
  }
  remedy.advice.help = "use a multiple of 32 threads in a block, such as 128 or 256";
  const double merged = 1.0 * kUsualThreads / kernel.threads();
  KernelProfile& mended = remedy.mended;
  mended.block = {kUsualThreads, 1, 1};
  mended.grid = {static_cast<std::uint32_t>(std::ceil(kernel.blocks() / merged)), 1, 1};
  mended.shared_bytes = static_cast<std::uint32_t>(merged * kernel.shared_bytes);
  mended.path = {kernel.path.cycles / merged, kernel.path.misses / merged};
  for (auto& [line, work] : mended.lines) {
    for (double* count : {&work.instructions, &work.integer, &work.fp32, &work.fp64, &work.special}) *count *= filled;
  }
  return remedy;
}

std::optional<Remedy> smaller_needs(const KernelProfile& kernel, const CardModel& card, const Occupancy& occupancy) {
  const bool by_registers = occupancy.limit == OccupancyLimit::registers;
  if (occupancy.share > kLowOccupancy || (!by_registers && occupancy.limit != OccupancyLimit::shared_memory))
    return std::nullopt;
  if (estimate_kernel(kernel, card).bound != Bound::latency) return std::nullopt;
  Remedy remedy{{Topic::occupancy, kernel.line}, kernel};
  remedy.advice.message = fmt::format(
      "the occupancy of {} is {:.0f}%: with {}, a multiprocessor holds only {}", kernel.name, 100 * occupancy.share,
      by_registers ? fmt::format("{} registers for each thread", kernel.registers)
                   : fmt::format("{} bytes of shared memory for each block", kernel.shared_bytes),
      counted(occupancy.blocks, "block"));
  remedy.advice.help = "more warps would hide more of the waiting, but that helps only if they need no more loads";
  remedy.advice.may_be_inherent = true;
  (by_registers ? remedy.mended.registers : remedy.mended.shared_bytes) /= 2;
  return remedy;
}

}  // namespace

std::vector<Remedy> launch_remedies(const KernelProfile& kernel, const CardModel& card) {
  const Occupancy occupancy = occupancy_of(kernel, card);
  std::vector<Remedy> remedies;
  if (occupancy.blocks == 0) return remedies;
  for (const std::optional<Remedy>& remedy : {more_blocks(kernel, card, occupancy), larger_blocks(kernel, occupancy),
                                              smaller_needs(kernel, card, occupancy)}) {
    if (remedy) remedies.push_back(*remedy);
  }
  return remedies;
}

}  // namespace gridmark
