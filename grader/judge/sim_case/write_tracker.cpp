#include "judge/sim_case/write_tracker.h"

#include <algorithm>
#include <utility>

#include "cuda/sim/launch.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kWordBytes = 4;

}  // namespace

Writer* WriteTracker::words_of(const sim::Region& region) {
  sim::ZeroedArray<Writer>& words = words_[region.base];
  if (words.size() <= region.size / kWordBytes) words = sim::ZeroedArray<Writer>(region.size / kWordBytes + 1);
  return words.data();
}

void WriteTracker::on_launch(const sim::Launch& launch) {
  launches_.push_back(
      {{launch.grid.x, launch.grid.y, launch.grid.z}, {launch.block.x, launch.block.y, launch.block.z}});
  current_.launch = launches_.size();
  any_filter_ = std::ranges::any_of(launch.machine.textures, [](const auto& entry) {
    return !entry.second.destroyed && entry.second.spec.linear_filter != 0;
  });
}

void WriteTracker::on_block(const sim::Launch& launch) {
  current_.block = (launch.block_index.z * launch.grid.y + launch.block_index.y) * launch.grid.x + launch.block_index.x;
}

void WriteTracker::on_access(const sim::Access& access) {
  if (access.kind == sim::AccessKind::texture && any_filter_) launches_.back().filters = true;
  if (!access.writes || access.region->space != ptx::Space::global) return;
  Writer* words = words_of(*access.region);
  if (current_.launch != stored_.first || access.region != stored_.second)
    transfers_[access.region->base].has_stores = true;
  stored_ = {current_.launch, access.region};
  current_.line = access.line;
  // The offsets of inactive lanes repeat that of an active lane, so all can be used.
  for (std::uint32_t part = 0; part < access.width; part += kWordBytes) {
    for (const std::uint32_t offset : access.offsets) words[(offset + part) / kWordBytes] = current_;
  }
}

void WriteTracker::on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes, const std::byte* stored) {
  Writer* words = words_of(region) + offset / kWordBytes;
  if (stored == nullptr) {
    source_ = {words, bytes};
    return;
  }
  Transfers& transfers = transfers_[region.base];
  if (std::exchange(transfers.command, commands_) != commands_) ++transfers.count;
  transfers.bytes += bytes;
  const bool copied = std::exchange(source_.bytes, 0) == bytes;
  for (std::uint64_t i = 0; i < bytes / kWordBytes; ++i) {
    // Pages that no kernel has stored to stay untouched, and so cost nothing.
    if (words[i].launch != 0 || (copied && source_.words[i].launch != 0))
      words[i] = copied ? source_.words[i] : Writer();
  }
}

std::uint64_t WriteTracker::copied_bytes(Address allocation) const {
  const auto found = transfers_.find(allocation);
  return found != transfers_.end() && !found->second.has_stores && found->second.count == 1 ? found->second.bytes : 0;
}

std::vector<Writer> WriteTracker::writers(MemoryRange array, std::size_t element_bytes) const {
  std::vector<Writer> writers(array.bytes / element_bytes);
  const auto found = words_.find(array.base);
  for (std::size_t i = 0; found != words_.end() && i < writers.size(); ++i)
    writers[i] = found->second[i * element_bytes / kWordBytes];
  return writers;
}

}  // namespace gridmark
