// What one case asks of a card, whichever card that is. cuda/sim/profiling counts it, and profile/ turns it into a
// time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace gridmark {

/// Traffic in global memory. A request is one instruction of one warp, a sector is 32 bytes, and a cache line 128.
struct GlobalWork {
  double requests = 0;
  double sectors = 0, cache_lines = 0;  ///< distinct ones, counted for each request
  double needed_sectors = 0;            ///< that the same bytes would fill if they lay side by side
  double passes = 0;                    ///< through the banks of L1
  double l2_sectors = 0, l2_lines = 0;  ///< those that go on to L2: the misses of loads, and all of stores
  double partial_sectors = 0;           ///< that a store does not fill

  static constexpr auto members() {
    using W = GlobalWork;
    return std::to_array<std::pair<const char*, double W::*>>({{"requests", &W::requests},
                                                               {"sectors", &W::sectors},
                                                               {"cache_lines", &W::cache_lines},
                                                               {"needed_sectors", &W::needed_sectors},
                                                               {"passes", &W::passes},
                                                               {"l2_sectors", &W::l2_sectors},
                                                               {"l2_lines", &W::l2_lines},
                                                               {"partial_sectors", &W::partial_sectors}});
  }
  void add(const GlobalWork& other, double weight = 1) {
    for (const auto& [name, member] : members()) this->*member += weight * other.*member;
  }
};

/// The work of one line of source, or of several. Instructions are counted for each warp.
struct LineWork {
  GlobalWork loads, stores;  ///< texture fetches count as loads, and atomics as stores
  /// The parts of those two whose requests touch several times the sectors that they need.
  GlobalWork scattered_loads, scattered_stores;
  double indirect_sectors = 0;  ///< the scattered sectors whose addresses come from loaded data

  double instructions = 0;  ///< about as many as the machine code has
  double integer = 0, fp32 = 0, fp64 = 0;
  double special = 0;    ///< reciprocals, roots and conversions, which have a narrow unit of their own
  double widenings = 0;  ///< those of them that convert a float to a double, or back
  double tensor_multiply_adds = 0, shuffles = 0, texture_requests = 0, local_words = 0;
  double shared_requests = 0, shared_passes = 0;
  double bank_conflicts = 0;  ///< passes beyond the fewest that accesses of their width need
  double shared_atomics = 0;
  double atomics = 0;            ///< in global memory, for each thread
  double atomic_turns = 0;       ///< how many of them must follow one another, because they meet in a small array
  double split_branches = 0;     ///< at which a warp's lanes went different ways
  double idle_instructions = 0;  ///< after those branches: each instruction, times the share of lanes that sat it out

  static constexpr auto traffic() {
    using W = LineWork;
    return std::to_array<std::pair<const char*, GlobalWork W::*>>({{"loads", &W::loads},
                                                                   {"stores", &W::stores},
                                                                   {"scattered_loads", &W::scattered_loads},
                                                                   {"scattered_stores", &W::scattered_stores}});
  }
  static constexpr auto members() {
    using W = LineWork;
    return std::to_array<std::pair<const char*, double W::*>>({{"indirect_sectors", &W::indirect_sectors},
                                                               {"instructions", &W::instructions},
                                                               {"integer", &W::integer},
                                                               {"fp32", &W::fp32},
                                                               {"fp64", &W::fp64},
                                                               {"special", &W::special},
                                                               {"widenings", &W::widenings},
                                                               {"tensor_multiply_adds", &W::tensor_multiply_adds},
                                                               {"shuffles", &W::shuffles},
                                                               {"texture_requests", &W::texture_requests},
                                                               {"local_words", &W::local_words},
                                                               {"shared_requests", &W::shared_requests},
                                                               {"shared_passes", &W::shared_passes},
                                                               {"bank_conflicts", &W::bank_conflicts},
                                                               {"shared_atomics", &W::shared_atomics},
                                                               {"atomics", &W::atomics},
                                                               {"atomic_turns", &W::atomic_turns},
                                                               {"split_branches", &W::split_branches},
                                                               {"idle_instructions", &W::idle_instructions}});
  }
  void add(const LineWork& other, double weight = 1) {
    for (const auto& [name, member] : traffic()) (this->*member).add(other.*member, weight);
    for (const auto& [name, member] : members()) this->*member += weight * other.*member;
  }
};

/// The longest chain of instructions in a block of which each waits for the one before.
struct CriticalPath {
  double cycles = 0;  ///< without the waits for what L1 does not have
  double misses = 0;  ///< how many such waits there are
};

/// The distinct sectors that a launch reads, or writes.
struct DramFootprint {
  double bytes = 0;
  /// The unbroken stretches that these fall into, in the order in which blocks come to them. DRAM prefers few.
  double stretches = 0;
};

/// The launches of one kernel that have one shape. The counts are those of an average one.
struct KernelProfile {
  std::string name;
  int line = 0;
  std::array<std::uint32_t, 3> grid{}, block{};
  std::uint32_t registers = 0, shared_bytes = 0, local_bytes = 0;
  std::uint64_t launches = 0;

  std::map<int, LineWork> lines;  ///< by a LineTable's number
  CriticalPath path;              ///< summed over the blocks
  CriticalPath longest_path;      ///< of any block that was run
  DramFootprint read, written;
  double array_bytes = 0;  ///< of all the arrays that it touches
  bool is_counted = false;

  double blocks() const { return 1.0 * grid[0] * grid[1] * grid[2]; }
  std::uint32_t threads() const { return block[0] * block[1] * block[2]; }
  std::uint32_t warps() const { return (threads() + 31) / 32; }
  LineWork total() const {
    LineWork sum;
    for (const auto& [number, work] : lines) sum.add(work);
    return sum;
  }
};

/// Copies and fills.
struct TransferProfile {
  double count = 0;
  double copied_bytes = 0, filled_bytes = 0;  ///< on the device
  double host_bytes = 0;                      ///< to or from the host
};

struct WorkloadProfile {
  std::vector<KernelProfile> kernels;
  TransferProfile transfers;
  std::uint64_t blocks_run = 0;
  std::string scaled_from;  ///< a smaller size, if some counts had to be taken there
  std::string obstacle;     ///< why there are no counts, if there are none
  bool has_error = false;   ///< the run showed something that may be a mistake
};

}  // namespace gridmark
