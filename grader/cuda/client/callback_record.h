#pragma once

#include <map>

#include "cuda/client/channel.h"
#include "cuda/protocol/byte_uses.h"

namespace gridmark::client {

/// What a running callback has done to memory that other threads can reach. The object must be on the stack, above the
/// callback's frames.
class CallbackRecord {
 public:
  CallbackRecord();
  CallbackRecord(const CallbackRecord&) = delete;
  CallbackRecord& operator=(const CallbackRecord&) = delete;

  void add(MemoryRange range, bool writes);
  void add_free(MemoryRange range);
  void add_signal() { has_signalled_ = true; }
  /// Nothing is recorded between these two, which may nest.
  void pause() { ++pauses_; }
  void resume() { --pauses_; }

  /// Whether it has done anything by which a program may rightly learn that it has run.
  bool has_signalled() const { return has_signalled_; }
  /// It leaves out frees.
  std::vector<call::CallbackUse> uses() const;
  const std::map<Address, std::uint64_t>& frees() const { return frees_; }

 private:
  struct SmallWrite {
    MemoryRange range;
    std::uint64_t before;
  };

  bool is_private(Address address) const;

  ByteUses bytes_;
  std::map<Address, std::uint64_t> frees_;  ///< with their sizes
  std::optional<SmallWrite> last_write_;
  int pauses_ = 0;
  bool has_signalled_ = false;
};

/// Whether the address is in pinned or managed memory.
bool is_shared_with_device(Address address);

}  // namespace gridmark::client
