#pragma once

#include <map>
#include <optional>

#include "cuda/protocol/strided_bytes.h"
#include "cuda/server/locator.h"
#include "cuda/server/message.h"
#include "cuda/server/pending_uses.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// Reports races between the host and the device on managed and mapped memory. It keeps the bytes that each operation
/// uses until the host has waited for it. The client asks for those, and tells of any access that meets them
/// (cuda/client/mirrors.h).
class MirrorChecker {
 public:
  MirrorChecker(const StreamOrder& order, const Locator& locate, FindingLog& log)
      : order_(order), locate_(locate), log_(log), uses_(order) {}

  void started(MemoryRange range, call::MirrorKind kind) { mirrors_[range.base] = {range.bytes, kind}; }
  void freed(Address allocation);
  bool has_mirrors() const { return !mirrors_.empty(); }
  /// Whether the range is not empty and lies in one mirror.
  bool covers(MemoryRange range) const;

  /// Adds the bytes to `uses` if they are mirrored.
  void add_mirrored(const StridedBytes& bytes, ByteUses::Kind kind, ByteUses& uses) const;
  /// The uses are those of the current operation, which `call` submitted.
  void add(ByteUses&& uses, const Header& call) { uses_.add(std::move(uses), order_.current(), call); }

  /// What the operations that may still be running use of the range.
  std::vector<call::PendingUse> pending_uses(MemoryRange range) const { return uses_.list(range); }
  /// Returns true if the finding waits for `judge_write`.
  bool check(const call::TouchMirror& touch, const CallStack& stack);
  void judge_write(const call::JudgeMirrorWrite& write);

 private:
  struct Mirror {
    std::uint64_t bytes;
    call::MirrorKind kind;
  };
  struct Race {
    call::MirrorKind memory;
    CallStack host;
    Header operation;
    bool operation_writes;
  };

  std::map<Address, Mirror>::const_iterator mirror_before(Address address) const;
  void report(const Race& race, call::Touch how);
  void report_overrun(const call::TouchMirror& touch, Address base, const Mirror& mirror, const CallStack& stack);

  const StreamOrder& order_;
  const Locator& locate_;
  FindingLog& log_;
  std::map<Address, Mirror> mirrors_;
  PendingUses uses_;
  std::optional<Race> unjudged_write_;
};

}  // namespace gridmark
