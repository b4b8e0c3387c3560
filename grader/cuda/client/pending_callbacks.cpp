#include "cuda/client/pending_callbacks.h"

#include <utility>

#include "cuda/client/callback_record.h"
#include "cuda/client/mirrors.h"

namespace gridmark::client {
namespace {

/// Finding a write's line is slow. After this many that changed nothing, each ends the checks of its page.
constexpr int kMostUnchangingWrites = 2000;

thread_local CallbackRecord* running_record = nullptr;

/// A write to bytes that a callback has used, within one page.
struct HeldWrite {
  MemoryRange range;
  std::vector<std::byte> before;
  CallStack stack;
};

class PendingCallbacks {
 public:
  void begin() {
    ++running_;
    update_bounds();
  }

  void end(const CallbackRecord& record, std::uint64_t number) {
    std::vector<call::CallbackUse> uses;
    for (const auto& [base, bytes] : record.frees()) {
      for_each_conflict({base, bytes}, true, [&](MemoryRange part) {
        uses.push_back({part, call::CallbackAccess::free, 0});
      });
    }
    const std::vector<call::CallbackUse> accesses = record.uses();
    uses.insert(uses.end(), accesses.begin(), accesses.end());
    uses.resize(std::min(uses.size(), call::kMostCallbackUses));
    for (const call::CallbackUse& use : uses) {
      if (use.access == call::CallbackAccess::free) continue;
      used_.add(use.range, use.access == call::CallbackAccess::read ? &ByteUses::Page::read : &ByteUses::Page::written);
      used_bounds_.widen(use.range.base, use.range.base + use.range.bytes);
    }
    const std::string_view payload(reinterpret_cast<const char*>(uses.data()), uses.size() * sizeof(call::CallbackUse));
    Api("callback").ask(call::EndCallback{number, record.has_signalled() ? 1U : 0U}, Payload(payload));
    if (--running_ == 0) unhide_copies();
    update_bounds();
  }

  void touch(MemoryRange range, call::Touch how) {
    bool has_waited = false, is_holding = false;
    for_each_conflict(range, how != call::Touch::read, [&](MemoryRange part) {
      // One page stands for a write to several, since that has yet to be made.
      if (is_holding) return;
      send_write();
      is_holding = how == call::Touch::write;
      const auto* const bytes = from_bits<const std::byte*>(part.base);
      if (is_holding) {
        held_ = HeldWrite{part, {bytes, bytes + part.bytes}, unwound_stack()};
      } else {
        has_waited = send(Api("host", unwound_stack()), {part, how, 0}) || has_waited;
      }
    });
    if (has_waited) retire_finished_copies();
  }

  void touch_by_copy(const Api& api, MemoryRange range, bool writes) {
    for_each_conflict(range, writes, [&](MemoryRange part) {
      api.notify(call::TouchCallback{part, writes ? call::Touch::write : call::Touch::read, 1});
    });
  }

  void send_write() {
    if (!held_) return;
    const HeldWrite write = *std::exchange(held_, std::nullopt);
    const bool changed =
        std::memcmp(from_bits<const void*>(write.range.base), write.before.data(), write.range.bytes) != 0;
    send(Api("host", write.stack), {write.range, changed ? call::Touch::write : call::Touch::same_write, 0});
    if (changed) return;
    unchanging_writes_ = std::min(unchanging_writes_ + 1, kMostUnchangingWrites);
    if (unchanging_writes_ == kMostUnchangingWrites) used_.pages.erase(page_of(write.range));
  }

  void retire_finished() {
    if (used_bounds_.is_empty() || Api("wait").ask(call::AnyPendingCallback{}).value != 0) return;
    used_ = {};
    used_bounds_ = {};
    held_.reset();
    update_bounds();
  }

 private:
  static Address page_of(MemoryRange part) { return part.base - part.base % ByteUses::kPageBytes; }

  void update_bounds() const { callback_bounds = running_ > 0 ? Bounds{0, UINT64_MAX} : used_bounds_; }

  /// Calls `use` with the range's part in each page where it conflicts with what a callback has used.
  template <class Use>
  void for_each_conflict(MemoryRange range, bool writes, Use use) {
    ByteUses::for_each_page(range, [&](Address page, ByteRun run) {
      const auto used = used_.pages.find(page);
      if (used != used_.pages.end() && used->second.conflicts(run, writes))
        use(MemoryRange{page + run.begin, run.end - run.begin});
    });
  }

  /// Returns true if the touch counts as a wait.
  bool send(const Api& api, const call::TouchCallback& touch) {
    const Answer answer = api.ask(touch);
    ByteUses::Page& page = used_.pages[page_of(touch.range)] = {};
    for (const call::PendingUse& use : answer.payload_as<call::PendingUse>())
      (use.writes != 0 ? page.written : page.read).add(use.run);
    return answer.value != 0;
  }

  ByteUses used_;  ///< the host may have waited for some of these callbacks since, which only the server knows
  Bounds used_bounds_;
  std::optional<HeldWrite> held_;
  int running_ = 0, unchanging_writes_ = 0;
};

}  // namespace

void run_recorded(const cudaHostNodeParams& callback, std::uint64_t number) {
  CallbackRecord record;
  {
    const OwnAccesses own;
    instance<PendingCallbacks>().begin();
  }
  running_record = &record;
  callback.fn(callback.userData);
  running_record = nullptr;
  const OwnAccesses own;
  instance<PendingCallbacks>().end(record, number);
  if (record.has_signalled()) return retire_finished_copies();
  // The host has not waited for all that the callback follows, so each chunk must learn again what is pending.
  close_mirrors();
}

bool is_in_callback() { return running_record != nullptr; }

void touch_callback_memory(MemoryRange range, call::Touch how, Accessor accessor) {
  if (OwnAccesses::under_way() || range.bytes == 0) return;
  // This is the common case, and needs no lock.
  if (running_record != nullptr && accessor == Accessor::program && how != call::Touch::free)
    return running_record->add(range, how == call::Touch::write);
  const OwnAccesses own;
  if (running_record == nullptr) {
    instance<PendingCallbacks>().touch(range, how);
  } else if (how == call::Touch::free) {
    running_record->add_free(range);
  } else if (is_shared_with_device(range.base)) {
    running_record->add(range, how == call::Touch::write);
  }
}

void note_signal() {
  if (running_record != nullptr && !OwnAccesses::under_way()) running_record->add_signal();
}

void begin_one_time_setup() {
  if (running_record != nullptr) running_record->pause();
}

void end_one_time_setup() {
  if (running_record != nullptr) running_record->resume();
}

void copy_touches_callback_memory(const Api& api, const StridedBytes& bytes, Direction direction) {
  if (callback_bounds.is_empty()) return;
  const OwnAccesses own;
  for (std::uint64_t z = 0; z < bytes.extent.depth; ++z) {
    for (std::uint64_t y = 0; y < bytes.extent.height; ++y) {
      instance<PendingCallbacks>().touch_by_copy(api, {bytes.row(y, z), bytes.extent.width},
                                                 direction == Direction::download);
    }
  }
}

void send_held_write() {
  if (callback_bounds.is_empty() || OwnAccesses::under_way()) return;
  const OwnAccesses own;
  instance<PendingCallbacks>().send_write();
}

void retire_finished_callbacks() {
  if (callback_bounds.is_empty()) return;
  const OwnAccesses own;
  instance<PendingCallbacks>().retire_finished();
}

}  // namespace gridmark::client
