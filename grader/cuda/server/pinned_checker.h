#pragma once

#include <deque>
#include <map>
#include <vector>

#include "cuda/server/locator.h"
#include "cuda/server/message.h"
#include "cuda/server/stream_order.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// Reports races on pinned host memory, which a copy reads or writes at any time until the host has waited for it. Only
/// the client sees host memory, so it tells who touches a copy's bytes (cuda/client/pending_copies.h). This side knows
/// the order of the copies.
class PinnedChecker {
 public:
  PinnedChecker(StreamOrder& order, const Locator& locate, FindingLog& log)
      : order_(order), locate_(locate), log_(log) {}

  /// The copy is the current operation.
  void add(const call::Copy& copy, const CallStack& stack);
  /// The numbers of the copies that the host has waited for since this was last asked.
  std::vector<std::uint64_t> take_finished();
  /// The copies that the host has waited for, which stay pending. This is for a host that is running a callback.
  std::vector<call::CopiesUpTo> awaited() const;
  /// The first query that covers a copy finds it not ready, so that a program which ignores the answer has not waited.
  bool is_ready(const call::Query& query);
  void check(const call::TouchPinned& touch, const CallStack& stack);

 private:
  struct PinnedCopy {
    StreamOrder::Operation operation;
    bool is_download;
    CallStack stack;
    bool was_queried = false;
  };

  StreamOrder& order_;
  const Locator& locate_;
  FindingLog& log_;
  std::vector<PinnedCopy> copies_;                       ///< by number
  std::map<Handle, std::deque<std::uint64_t>> pending_;  ///< by stream, oldest first
};

}  // namespace gridmark
