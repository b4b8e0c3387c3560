// What a run's launches and copies did, in order and instruction by instruction. The counts by line are sums of this,
// and useful_work.h finds in it the work that reaches the results.
#pragma once

#include <map>
#include <variant>

#include "cuda/server/stream_log.h"
#include "cuda/sim/launch.h"
#include "evidence/counters.h"

namespace gridmark::sim {

/// A region, as the log names it.
struct ArrayKey {
  Address base;
  u64 bytes;
  bool is_shared;

  auto operator<=>(const ArrayKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// One of the arrays that the caller gives the program's function.
struct GivenArray {
  Address base;  ///< 0 if it is in the host's memory
  u64 bytes;
  u32 element_bytes;
  bool is_input, is_result;
};

/// The work of one Step. Barriers and branches are counted under step 0, by line.
struct Site {
  u32 step = 0;
  int line = 0;
  Counters counters;
  std::vector<ArrayKey> read, written;
  u64 threads = 0;  ///< that ran it, if a probe counts them
};

/// The sites of some of a launch's blocks.
class Tally {
 public:
  const Launch* launch = nullptr;  ///< whose blocks were counted; it must outlive the log's use
  bool is_partial = false;         ///< some blocks did not run, and others stand for them

  Site& at(u32 step, int line) {
    const std::size_t key = step != 0 ? 2 * std::size_t{step} : 2 * std::size_t(line) + 1;
    return key < places_.size() && places_[key] != 0 ? sites_[places_[key] - 1] : add_site(key, step, line);
  }
  const Site* find(u32 step) const {
    const std::size_t key = 2 * std::size_t{step};
    return key < places_.size() && places_[key] != 0 ? &sites_[places_[key] - 1] : nullptr;
  }
  void add(const Tally& other, double weight = 1);
  const std::vector<Site>& sites() const { return sites_; }

 private:
  Site& add_site(std::size_t key, u32 step, int line);

  std::vector<Site> sites_;
  std::vector<u32> places_;  ///< one more than a site's place in `sites_`, or 0
};

/// Whether a predicate that depends on loaded values was ever true, and whether it was ever false.
struct Outcomes {
  bool held = false, failed = false;
};

/// The sum of launches of one kernel that used the same arrays in the same way.
struct LaunchWork {
  Tally tally;
  u64 launches = 0;
};

/// A copy or a fill. An address of 0 is the host's, or a fill's source.
struct Transfer {
  Address to, from;
  u64 bytes;
  bool involves_host = false;
};

class WorkLog {
 public:
  /// A launch, as its place in `launches`, or a transfer.
  using Operation = std::variant<std::size_t, Transfer>;

  std::vector<Operation> operations;
  std::vector<LaunchWork> launches;
  std::map<std::string, std::vector<Outcomes>> conditions;  ///< by kernel, then by Step
  LineCounters lines;
  StreamLog streams;  ///< its ids are places in `operations`

  void add(const Tally& tally);

 private:
  /// A kernel, and each array that it read or wrote with the Step that did so.
  using Signature = std::pair<const Launch*, std::vector<std::pair<u32, Address>>>;
  std::map<Signature, std::size_t> places_;
};

}  // namespace gridmark::sim
