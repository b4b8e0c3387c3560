#pragma once

#include <map>
#include <memory>

#include "cuda/protocol/byte_uses.h"
#include "cuda/server/stream_order.h"

namespace gridmark {

/// Keeps the bytes that operations use, until the host has waited for them.
class PendingUses {
 public:
  struct Use {
    StreamOrder::Operation operation;
    std::shared_ptr<const Header> call;
    ByteUses::Page bytes;
  };

  struct Conflict {
    const Use* use;  ///< null if there is none
    bool writes;
  };

  explicit PendingUses(const StreamOrder& order) : order_(order) {}

  /// `call` submitted the operation, which is the current one unless other threads have made calls since.
  void add(ByteUses&& uses, StreamOrder::Operation operation, const Header& call);
  void forget(MemoryRange range);
  void forget_up_to(StreamOrder::Operation last) { first_kept_ = last + 1; }
  void clear() { pages_.clear(); }
  std::size_t page_count() const { return pages_.size(); }

  /// The runs count from the start of the range.
  std::vector<call::PendingUse> list(MemoryRange range) const;
  /// The latest operation that uses some of the range in this way, or null.
  const Use* find(MemoryRange range, ByteUses::Kind kind) const;
  /// The latest operation that writes some of the range or, if there is none and the host writes, that reads some.
  Conflict find_conflict(MemoryRange range, bool host_writes) const;
  /// The latest operation that the current one does not follow, and whose bytes conflict with `uses`, or null.
  const Use* find_unordered(const ByteUses& uses) const;

 private:
  bool is_pending(const Use& use) const { return use.operation >= first_kept_ && !order_.is_awaited(use.operation); }

  const StreamOrder& order_;
  std::map<Address, std::vector<Use>> pages_;
  StreamOrder::Operation first_kept_ = 0;
};

}  // namespace gridmark
