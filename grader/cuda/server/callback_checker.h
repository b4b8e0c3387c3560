#pragma once

#include <map>
#include <optional>
#include <span>

#include "cuda/server/locator.h"
#include "cuda/server/pending_uses.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// Reports races between a stream's callback and what the host does or queues after queueing it. The client tells which
/// bytes each callback used, and of any access by the host or a copy that meets them (cuda/client/pending_callbacks.h).
/// A race with earlier work is found as the host's are, since the callback stands for the host while it runs.
class CallbackChecker {
 public:
  CallbackChecker(StreamOrder& order, const Locator& locate, FindingLog& log)
      : order_(order), locate_(locate), log_(log), uses_(order) {}

  /// Makes the callback that `call` queues the current operation, and returns its number.
  std::uint64_t start(Handle stream, const Header& call);
  /// Returns the callback's stream, or nothing if it is not running.
  std::optional<Handle> end(std::uint64_t callback, std::span<const call::CallbackUse> uses);
  /// The line that queued a callback which is running, if one is.
  std::optional<int> running_line() const;
  bool any_pending();

  /// The uses are those of the current operation, which `call` submitted.
  void check(const ByteUses& uses, const Header& call);
  /// Returns true if the host has read a callback's flag, and so knows that it has run.
  bool check(const call::TouchCallback& touch, const Header& call);
  std::vector<call::PendingUse> pending_uses(MemoryRange range) const { return uses_.list(range); }

 private:
  struct Running {
    Handle stream;
    Header call;
  };

  void report_unordered(const std::string& operation, const Header& call, const PendingUses::Use& callback);
  bool check_host(const call::TouchCallback& touch, const CallStack& stack);

  StreamOrder& order_;
  const Locator& locate_;
  FindingLog& log_;
  PendingUses uses_;
  std::map<std::uint64_t, Running> running_;         ///< by operation; each thread may run one
  std::map<Handle, StreamOrder::Operation> latest_;  ///< the last callback of each stream
};

}  // namespace gridmark
