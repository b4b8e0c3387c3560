#include "report/profile_phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "report/page_parts.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string about_count(double count, std::string_view noun) { return readable_count(std::llround(count), noun); }

std::string launch_shape_text(std::span<const std::uint32_t> extents) {
  while (extents.size() > 1 && extents.back() == 1) extents = extents.first(extents.size() - 1);
  return fmt::format("{}", fmt::join(extents, " x "));
}

std::string occupancy_text(const Occupancy& occupancy, const CardModel& card) {
  constexpr std::array kLimits{"threads", "blocks", "registers", "shared memory"};
  const char* limit = kLimits.at(static_cast<std::size_t>(occupancy.limit));
  if (occupancy.blocks == 0) return fmt::format("none: the {} has too little {} to launch it", card.name, limit);
  return fmt::format("{:.0f}%: a multiprocessor holds {} at once, by its limit on {}", 100 * occupancy.share,
                     counted(occupancy.blocks, "block"), limit);
}

std::string spread_text(const KernelProfile& kernel, const Occupancy& occupancy, const CardModel& card) {
  const std::string text =
      fmt::format("{} for {} multiprocessors", about_count(kernel.blocks(), "block"), card.multiprocessors);
  if (kernel.blocks() < card.multiprocessors)
    return fmt::format("{}, so {:.0f} are idle", text, card.multiprocessors - kernel.blocks());
  const double waves = kernel.blocks() / (std::max(occupancy.blocks, 1) * card.multiprocessors);
  return waves < 1 ? fmt::format("{}, which fills {:.0f}% of their room", text, 100 * waves)
                   : fmt::format("{}, in {}", text, about_count(std::ceil(waves), "wave"));
}

}  // namespace

std::string ms_text(double ms) {
  if (ms < 999.5) return fmt::format("{:.3g} ms", ms);
  const double unit = std::pow(10, std::floor(std::log10(ms)) - 2);
  return readable_number(std::llround(unit * std::round(ms / unit))) + " ms";
}

std::string_view bound_text(Bound bound) {
  switch (bound) {
    case Bound::dram: return "DRAM bandwidth";
    case Bound::l2: return "traffic to L2";
    case Bound::l1: return "L1 and shared memory";
    case Bound::instructions: return "instruction issue";
    case Bound::fp64: return "double-precision arithmetic";
    case Bound::special: return "conversions and special functions";
    case Bound::tensor: return "tensor cores";
    case Bound::texture: return "texture fetches";
    case Bound::atomics: return "contended atomics";
    case Bound::latency: return "latency";
    case Bound::block_starts: return "starting blocks";
    case Bound::launches: return "launch overhead";
    case Bound::few_blocks: return "having too few blocks";
    case Bound::copies: return "copies and fills";
  }
  return {};
}

std::string estimated_on_text(const CardModel& card) {
  return fmt::format("on the {}{}", card.name, card.is_checked ? "" : " (not checked on this card)");
}

std::string measured_text(const MeasuredTime& measured) {
  return measured.time ? fmt::format("{} on the {}", ms_text(measured.time->median_ms), measured.card)
                       : fmt::format("not on the {}: {}", measured.card, measured.obstacle);
}

std::string method_text(const WorkloadProfile& workload) {
  return fmt::format(
      "counted in {} in the simulator{}", readable_count(workload.blocks_run, "block"),
      workload.scaled_from.empty() ? "" : ", and scaled up from " + workload.scaled_from + ", which is rougher");
}

std::vector<std::pair<std::string, std::string>> kernel_facts(const KernelProfile& kernel,
                                                              const KernelEstimate& estimate, const CardModel& card) {
  std::string resources = fmt::format("{} registers for each thread, {} of shared memory for each block",
                                      kernel.registers, readable_count(kernel.shared_bytes, "byte"));
  if (kernel.local_bytes > 0)
    resources += ", " + readable_count(kernel.local_bytes, "byte") + " of local memory for each thread";
  return {{"launch", fmt::format("a grid of {}, with {} threads in each block, {}", launch_shape_text(kernel.grid),
                                 launch_shape_text(kernel.block),
                                 kernel.launches == 1 ? "once" : readable_count(kernel.launches, "time"))},
          {"resources", resources},
          {"occupancy", occupancy_text(estimate.occupancy, card)},
          {"blocks", spread_text(kernel, estimate.occupancy, card)}};
}

std::vector<Bound> busy_parts(const KernelEstimate& estimate) {
  std::vector<Bound> parts;
  for (std::size_t i = 0; i < kTimedParts; ++i) {
    if (estimate.part_ms[i] >= estimate.ms / 20) parts.push_back(static_cast<Bound>(i));
  }
  std::ranges::stable_sort(parts, std::greater(), [&](Bound part) { return estimate[part]; });
  return parts;
}

std::vector<std::size_t> notable_kernels(const Profile& profile) {
  constexpr std::size_t kMostShown = 6;
  const std::vector<KernelEstimate>& kernels = profile.estimate.kernels;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < kernels.size(); ++i) places.push_back(i);
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t i) { return kernels[i].ms; });
  while (places.size() > kMostShown || (places.size() > 1 && kernels[places.back()].ms < profile.estimate.ms / 100))
    places.pop_back();
  return places;
}

double wasted_sectors(const LineWork& work) {
  return work.loads.sectors + work.stores.sectors - work.loads.needed_sectors - work.stores.needed_sectors;
}

std::string line_work_text(const LineWork& work) {
  std::vector<std::string> parts;
  for (const auto& [traffic, noun] : {std::pair(work.loads, "global load"),
                                      std::pair(work.stores, work.atomics > 0 ? "global update" : "global store")}) {
    if (traffic.requests < 1) continue;
    parts.push_back(fmt::format("{} of {:.3g} sectors each, {:.0f}% wasted", about_count(traffic.requests, noun),
                                traffic.sectors / traffic.requests,
                                100 * std::max(1 - traffic.needed_sectors / traffic.sectors, 0.0)));
  }
  if (work.shared_requests >= 1) {
    parts.push_back(
        fmt::format("{} with {}", about_count(work.shared_requests, "shared request"),
                    work.bank_conflicts < 1 ? "no bank conflicts" : about_count(work.bank_conflicts, "bank conflict")));
  }
  if (work.split_branches >= 1) parts.push_back("warps diverge " + about_count(work.split_branches, "time"));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string worth_text(const Advice& advice, const Profile& profile) {
  const double percent = std::min(percent_of(advice.saved_ms, profile.estimate.ms), 99.0);
  std::string text = fmt::format("up to {:.0f}% of the estimated {} {}", percent, ms_text(profile.estimate.ms),
                                 estimated_on_text(profile.card));
  if (std::ranges::count(kExplainedTopics, advice.topic) > 0)
    text += fmt::format("; see `gridmark explain {}`", name_of(advice.topic));
  return text;
}

}  // namespace gridmark
