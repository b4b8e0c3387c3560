// Keeps one warp's addresses for each of the costliest accesses, so that a page can draw them. It looks at every access
// of a short run, and at a random sample of those of a long one.
#pragma once

#include <map>
#include <random>

#include "cuda/sim/checks/access_costs.h"
#include "evidence/warp_access.h"

namespace gridmark::sim {

class TypicalAccesses : public Observer {
 public:
  static constexpr std::size_t kMostKept = 4;

  TypicalAccesses() { set_interest({SharedReads::counted}); }

  void on_access(const Access& access) override { pass(access, 1); }
  void on_repeats(const Access& read, u64 count) override { pass(read, count); }

  /// The costliest first, by sectors and by passes through the banks. `lines` has the counts of the whole run, of which
  /// this may have seen only some blocks.
  std::vector<WarpAccess> costliest(const LineCounters& lines) const;

 private:
  /// A line's loads or stores, of global or of shared memory.
  struct Use {
    int line;
    bool is_shared, writes;

    auto operator<=>(const Use&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  };
  /// The accesses to one array that have the same cost and as many lanes.
  struct Variant {
    WarpAccess first;
    u64 total_cost = 0;
  };
  /// By cost and number of lanes.
  using Variants = std::map<std::pair<u64, u32>, Variant>;

  void pass(const Access& access, u64 count) {
    if ((passed_ += count) >= gap_) take(access);
  }
  /// The access stands for all that were passed since the last one that was taken.
  void take(const Access& access);

  std::map<Use, std::map<std::string, Variants>> arrays_;
  u64 passed_ = 0, gap_ = 1, taken_ = 0;
  std::minstd_rand random_{1};  ///< a run must give the same evidence each time
  AccessCosts costs_;
};

}  // namespace gridmark::sim
