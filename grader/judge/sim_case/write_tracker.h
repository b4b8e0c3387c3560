#pragma once

#include <map>

#include "cuda/sim/observer.h"
#include "judge/diagnose/result_view.h"

namespace gridmark {

/// Remembers which block and line last stored each word of global memory. A copied word keeps its writer.
class WriteTracker : public sim::Observer {
 public:
  WriteTracker() { set_interest({sim::SharedReads::none}); }

  void on_command(const Command& /*command*/) override { ++commands_; }
  void on_launch(const sim::Launch& launch) override;
  void on_block(const sim::Launch& launch) override;
  void on_access(const sim::Access& access) override;
  void on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes, const std::byte* stored) override;

  const std::vector<LaunchShape>& launches() const { return launches_; }
  /// The last writer of each element of an allocation.
  std::vector<Writer> writers(MemoryRange array, std::size_t element_bytes) const;

  /// How many bytes a copy or fill put into an allocation. 0 unless that one alone has written there.
  std::uint64_t copied_bytes(Address allocation) const;

 private:
  struct Source {
    const Writer* words = nullptr;
    sim::u64 bytes = 0;
  };

  struct Transfers {
    std::uint64_t count = 0, bytes = 0;
    std::uint64_t command = 0;  ///< the number of the last one
    bool has_stores = false;
  };

  Writer* words_of(const sim::Region& region);

  std::map<Address, sim::ZeroedArray<Writer>> words_;  ///< by the allocation's address
  std::map<Address, Transfers> transfers_;
  std::uint64_t commands_ = 0;
  std::vector<LaunchShape> launches_;
  Writer current_;
  std::pair<std::uint32_t, const sim::Region*> stored_;  ///< the launch and the region of the last store
  bool any_filter_ = false;
  Source source_;  ///< what the copy under way has just read
};

}  // namespace gridmark
