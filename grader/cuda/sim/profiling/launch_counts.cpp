#include "cuda/sim/profiling/launch_counts.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

constexpr double kFootprintSectorBytes = 32, kFootprintLineBytes = 128;
/// Only to compare paths.
constexpr double kTypicalMissCycles = 500;

CriticalPath longer(CriticalPath a, CriticalPath b) {
  return a.cycles + kTypicalMissCycles * a.misses < b.cycles + kTypicalMissCycles * b.misses ? b : a;
}

void add_uses(ArrayUses& sum, const ArrayUses& more, double weight) {
  for (const auto& [base, use] : more) {
    sum[base].bytes = use.bytes;
    for (std::size_t way = 0; way < use.touched.size(); ++way) {
      Touched& touched = sum[base].touched[way];
      touched.sectors += weight * use.touched[way].sectors;
      touched.lines += weight * use.touched[way].lines;
      touched.stretches += weight * use.touched[way].stretches;
    }
  }
}

}  // namespace

void LaunchCounts::add(const LaunchCounts& other, double weight) {
  for (const auto& [line, work] : other.lines) lines[line].add(work, weight);
  path = {path.cycles + weight * other.path.cycles, path.misses + weight * other.path.misses};
  longest_path = longer(longest_path, other.longest_path);
  add_uses(arrays, other.arrays, weight);
  add_uses(followers, other.followers, 1);
}

void LaunchCounts::add_to(KernelProfile& kernel, double share) const {
  for (const auto& [line, work] : lines) kernel.lines[line].add(work, share);
  kernel.path = {kernel.path.cycles + share * path.cycles, kernel.path.misses + share * path.misses};
  kernel.longest_path = longer(kernel.longest_path, longest_path);
  for (const auto& [base, use] : arrays) {
    kernel.array_bytes += share * use.bytes;
    const auto follower = followers.find(base);
    for (std::size_t way = 0; way < use.touched.size(); ++way) {
      const Touched& touched = use.touched[way];
      if (touched.lines == 0) continue;
      // Blocks that share data mostly run at about the same time, so L2 has it for all but the first.
      const double bytes = std::min(use.bytes, kFootprintSectorBytes * touched.sectors);
      const double distinct_lines = std::min(use.bytes / kFootprintLineBytes, touched.lines);
      const bool has_follower = follower != followers.end() && follower->second.touched[way].lines > 0;
      const Touched& typical = has_follower ? follower->second.touched[way] : touched;
      DramFootprint& footprint = way == 0 ? kernel.read : kernel.written;
      footprint.bytes += share * bytes;
      footprint.stretches += share * distinct_lines * typical.stretches / typical.lines;
    }
  }
}

}  // namespace gridmark::sim
