#include "cuda/sim/profiling/block_cache.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

constexpr u32 kL1SectorBytes = 32, kL1LineBytes = 128, kL1WordBytes = 4, kL1Banks = 32;
constexpr unsigned kLineSlotBits = 16;

}  // namespace

void BlockCache::begin_block(u32 threads, bool follows) {
  lines_.resize(std::size_t{1} << kLineSlotBits);
  ++block_;
  follows_ = follows;
  // The blocks on a multiprocessor share L1, which leaves about one line for each thread.
  capacity_ = std::max<u32>(threads, 2 * kLanes);
}

BlockCache::Line& BlockCache::slot_of(Address number) {
  // Neighbouring lines get neighbouring slots, which suits the host's own cache.
  constexpr u64 kMixer = 0x9e3779b97f4a7c15;
  return lines_[(((number >> 3) * kMixer >> (64 - kLineSlotBits)) + number) & low_bits(kLineSlotBits)];
}

u8 BlockCache::touch(const Access& access, Address number, u8 sectors) {
  Line& line = slot_of(number);
  if (line.number != number) line = {number};
  const std::size_t way = access.writes ? 1 : 0;
  if (line.block[way] != block_) {
    line.earlier_block[way] = std::exchange(line.block[way], block_);
    line.touched[way] = 0;
    if (!access.writes) line.cached = 0;
    fresh_lines_[way].emplace_back(number, array_);
  }
  array_->touched[way].sectors += std::popcount<u8>(sectors & ~line.touched[way]);
  line.touched[way] |= sectors;
  if (access.writes) return sectors;

  // The simulator runs warps one after another between barriers, where a card runs them side by side.
  const bool is_simultaneous = line.phase == phase_ && line.warp != access.warp->index;
  if (!is_simultaneous && misses_ - line.misses > capacity_) line.cached = 0;
  if (line.cached == 0) ++misses_;
  const u8 missed = sectors & ~line.cached;
  line.cached |= sectors;
  line.warp = access.warp->index;
  line.phase = phase_;
  line.misses = misses_;
  return missed;
}

GlobalWork BlockCache::request(const Access& access) {
  array_ = &arrays_[access.region->base];
  array_->bytes = access.region->size;
  const Address first_line = access.region->base / kL1LineBytes;
  GlobalWork work{.requests = 1};
  u32 line = access.span.begin / kL1LineBytes, bytes = 0;
  std::array<u32, kL1LineBytes / kL1SectorBytes> filled{};
  const auto end_line = [&] {
    u8 sectors = 0;
    for (std::size_t i = 0; i < filled.size(); ++i) {
      sectors |= filled[i] != 0 ? 1 << i : 0;
      work.partial_sectors += access.writes && filled[i] % kL1SectorBytes != 0 ? 1 : 0;
    }
    const u8 missed = touch(access, first_line + line, sectors);
    ++work.cache_lines;
    work.sectors += std::popcount(sectors);
    work.l2_lines += missed != 0 ? 1 : 0;
    work.l2_sectors += std::popcount(missed);
    filled = {};
  };
  const auto take = [&](u32 offset, u32 count) {
    if (offset / kL1LineBytes != line) end_line();
    line = offset / kL1LineBytes;
    filled[offset % kL1LineBytes / kL1SectorBytes] += count;
    bytes += count;
  };

  if (access.pattern != Pattern::scattered) {
    for (u32 at = access.span.begin, next = 0; at < access.span.end; at = next) {
      next = std::min(access.span.end, (at / kL1SectorBytes + 1) * kL1SectorBytes);
      take(at, next - at);
    }
    work.passes = std::ceil(1.0 * bytes / kL1LineBytes);
  } else {
    Lanes<u32> sorted = access.offsets;
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    std::array<u8, kL1Banks> depth{};
    for (unsigned i = 0; i < kLanes; ++i) {
      if (i > 0 && sorted[i] == sorted[i - 1]) continue;
      take(sorted[i], access.width);
      if (i == 0 || sorted[i] / kL1WordBytes != sorted[i - 1] / kL1WordBytes)
        ++depth[sorted[i] / kL1WordBytes % kL1Banks];
    }
    work.passes = *std::ranges::max_element(depth);
  }
  end_line();
  work.needed_sectors = std::ceil(1.0 * bytes / kL1SectorBytes);
  return work;
}

ArrayUses BlockCache::footprint() {
  for (std::size_t way = 0; way < fresh_lines_.size(); ++way) {
    const u32 oldest = follows_ ? block_ - 1 : block_;
    for (const auto& [number, array] : fresh_lines_[way]) {
      const Line &line = slot_of(number), &before = slot_of(number - 1);
      const bool goes_on = line.number != number || line.earlier_block[way] >= oldest ||
                           (before.number == number - 1 && before.block[way] >= oldest);
      ++array->touched[way].lines;
      array->touched[way].stretches += goes_on ? 0 : 1;
    }
    fresh_lines_[way].clear();
  }
  return std::exchange(arrays_, {});
}

}  // namespace gridmark::sim
