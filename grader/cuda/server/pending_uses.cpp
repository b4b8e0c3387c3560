#include "cuda/server/pending_uses.h"

namespace gridmark {
namespace {

bool is_later(const PendingUses::Use& use, const PendingUses::Use* latest) {
  return latest == nullptr || use.operation > latest->operation;
}

}  // namespace

void PendingUses::add(ByteUses&& uses, StreamOrder::Operation operation, const Header& call) {
  if (uses.pages.empty()) return;
  const auto shared_call = std::make_shared<const Header>(call);
  for (auto& [page, bytes] : uses.pages) {
    std::vector<Use>& earlier = pages_[page];
    // The new operation ends after those that it follows, so it can stand for them where it uses the same bytes.
    for (Use& use : earlier) {
      if (!order_.precedes_current(use.operation)) continue;
      use.bytes.read.remove(bytes.read);
      use.bytes.written.remove(bytes.written);
    }
    std::erase_if(earlier, [&](const Use& use) {
      return !is_pending(use) || (use.bytes.read.is_empty() && use.bytes.written.is_empty());
    });
    earlier.push_back({operation, shared_call, std::move(bytes)});
  }
}

void PendingUses::forget(MemoryRange range) {
  ByteUses::for_each_page(range, [&](Address page, ByteRun part) {
    const auto uses = pages_.find(page);
    if (uses == pages_.end()) return;
    for (Use& use : uses->second) use.bytes.remove(part);
    if (part.end - part.begin == ByteUses::kPageBytes) pages_.erase(uses);
  });
}

std::vector<call::PendingUse> PendingUses::list(MemoryRange range) const {
  std::vector<call::PendingUse> pending;
  ByteUses::for_each_page(range, [&](Address page, ByteRun part) {
    const auto uses = pages_.find(page);
    if (uses == pages_.end()) return;
    const auto shift = static_cast<std::uint32_t>(page - range.base);
    const auto add_runs = [&](const ByteSet& bytes, bool writes) {
      for (const ByteRun run : bytes.runs()) {
        const std::uint32_t begin = std::max(run.begin, part.begin), end = std::min(run.end, part.end);
        if (begin < end) pending.push_back({{begin + shift, end + shift}, writes ? 1U : 0U});
      }
    };
    for (const Use& use : uses->second) {
      if (!is_pending(use)) continue;
      add_runs(use.bytes.read, false);
      add_runs(use.bytes.written, true);
    }
  });
  return pending;
}

const PendingUses::Use* PendingUses::find(MemoryRange range, ByteUses::Kind kind) const {
  const Use* latest = nullptr;
  ByteUses::for_each_page(range, [&](Address page, ByteRun part) {
    const auto uses = pages_.find(page);
    if (uses == pages_.end()) return;
    for (const Use& use : uses->second) {
      if (is_later(use, latest) && is_pending(use) && (use.bytes.*kind).meets(part)) latest = &use;
    }
  });
  return latest;
}

PendingUses::Conflict PendingUses::find_conflict(MemoryRange range, bool host_writes) const {
  if (const Use* writer = find(range, &ByteUses::Page::written)) return {writer, true};
  return {host_writes ? find(range, &ByteUses::Page::read) : nullptr, false};
}

const PendingUses::Use* PendingUses::find_unordered(const ByteUses& uses) const {
  const Use* latest = nullptr;
  for (const auto& [page, bytes] : uses.pages) {
    const auto earlier = pages_.find(page);
    if (earlier == pages_.end()) continue;
    for (const Use& use : earlier->second) {
      if (!is_later(use, latest) || !is_pending(use) || order_.precedes_current(use.operation)) continue;
      const ByteUses::Page& other = use.bytes;
      if (other.written.meets(bytes.read) || other.written.meets(bytes.written) || other.read.meets(bytes.written))
        latest = &use;
    }
  }
  return latest;
}

}  // namespace gridmark
