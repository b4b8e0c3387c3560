#include "cuda/client/pending_copies.h"

#include <map>
#include <set>

#include "cuda/client/mirrors.h"
#include "cuda/client/pending_callbacks.h"

namespace gridmark::client {
namespace {

using call::Touch;
using CopyNumber = std::uint64_t;

/// Finding a write's line is slow. After this many writes that changed nothing, only digests guard uploads.
constexpr int kMostSameWrites = 20000;

std::uint64_t digest_of(const StridedBytes& bytes) {
  std::uint64_t digest = 0;
  for (std::uint64_t z = 0; z < bytes.extent.depth; ++z) {
    for (std::uint64_t y = 0; y < bytes.extent.height; ++y)
      digest =
          31 * digest + std::hash<std::string_view>()({from_bits<const char*>(bytes.row(y, z)), bytes.extent.width});
  }
  return digest;
}

void invert(const StridedBytes& bytes) {
  for (std::uint64_t z = 0; z < bytes.extent.depth; ++z) {
    for (std::uint64_t y = 0; y < bytes.extent.height; ++y) {
      Address at = bytes.row(y, z);
      const Address end = at + bytes.extent.width;
      for (std::uint64_t word = 0; at + sizeof word <= end; at += sizeof word) {
        std::memcpy(&word, from_bits<const void*>(at), sizeof word);
        word = ~word;
        std::memcpy(from_bits<void*>(at), &word, sizeof word);
      }
      for (; at < end; ++at) *from_bits<std::uint8_t*>(at) ^= UINT8_MAX;
    }
  }
}

struct PendingCopy {
  StridedBytes bytes;
  Direction direction;
  Handle stream;
  /// Of an upload's source, or of a download's target while that is scrambled. It shows the writes that no hook sees.
  std::optional<std::uint64_t> digest;
};

/// A write to the source of an upload. A hook runs before its write, so only later is it known if the value changed.
struct SourceWrite {
  StridedBytes bytes;
  std::uint64_t digest_before;
  CallStack stack;
};

class PendingCopies {
 public:
  void add(const Api& api, const StridedBytes& bytes, Direction direction, Handle stream) {
    judge_last_write();
    for (const CopyNumber number : overlapping(bytes, direction)) {
      // The new copy ends after this one and covers the same bytes, so it can stand for both.
      const PendingCopy& earlier = copies_.at(number);
      if (earlier.stream == stream && earlier.bytes == bytes) retire(number);
    }
    for (const CopyNumber number : overlapping(bytes, Direction::download))
      api.notify(call::TouchPinned{number, Touch::copy});
    std::optional<std::uint64_t> digest;
    if (direction == Direction::upload) {
      digest = digest_of(bytes);
    } else {
      for (const CopyNumber number : overlapping(bytes, Direction::upload)) {
        api.notify(call::TouchPinned{number, Touch::copy});
        check_digest(number);
      }
    }
    remember({bytes, direction, stream, digest});
  }

  void scramble_last() {
    PendingCopy& copy = copies_.at(next_number_ - 1);
    invert(copy.bytes);
    copy.digest = digest_of(copy.bytes);
  }

  void check_digests(const StridedBytes& bytes, Direction direction) {
    judge_last_write();
    for (const CopyNumber number : overlapping(bytes, direction)) check_digest(number);
  }

  void hide(const std::vector<call::CopiesUpTo>& finished) {
    judge_last_write();
    for (const call::CopiesUpTo& copies : finished)
      hidden_[copies.stream] = std::max(hidden_[copies.stream], copies.last);
    for (const auto& [number, copy] : copies_) {
      if (is_hidden(number, copy)) check_digest(number);
    }
    find_bounds();
  }

  void unhide() {
    hidden_.clear();
    find_bounds();
  }

  void retire_finished() {
    judge_last_write();
    if (copies_.empty()) return;
    for (const CopyNumber number : Api("wait").ask(call::ListFinishedCopies{}).payload_as<CopyNumber>()) {
      if (copies_.count(number) != 0) retire(number);
    }
  }

  void retire_all() {
    judge_last_write();
    while (!copies_.empty()) retire(copies_.begin()->first);
  }

  void touch(const StridedBytes& bytes, Touch how) {
    if (const std::vector<CopyNumber> downloads = overlapping(bytes, Direction::download); !downloads.empty())
      report(downloads, how, unwound_stack());
    if (how == Touch::read || how == Touch::caller_read || (how == Touch::write && same_writes_ == kMostSameWrites))
      return;
    judge_last_write();
    const std::vector<CopyNumber> uploads = overlapping(bytes, Direction::upload);
    if (uploads.empty()) return;
    if (how == Touch::free) return report(uploads, how, unwound_stack());
    last_write_ = SourceWrite{bytes, digest_of(bytes), unwound_stack()};
  }

 private:
  /// Copies by where they start, apart for each power of two of the bytes that they span. A search for an address need
  /// then look back only that far.
  using Index = std::map<std::uint64_t, std::set<std::pair<Address, CopyNumber>>>;

  static std::uint64_t span_class(const StridedBytes& bytes) {
    std::uint64_t limit = 1;
    while (limit < bytes.end() - bytes.base) limit *= 2;
    return limit;
  }
  Index& index_of(Direction direction) { return direction == Direction::upload ? uploads_ : downloads_; }

  bool is_hidden(CopyNumber number, const PendingCopy& copy) const {
    const auto last = hidden_.find(copy.stream);
    return last != hidden_.end() && number <= last->second;
  }

  std::vector<CopyNumber> overlapping(const StridedBytes& bytes, Direction direction) {
    std::vector<CopyNumber> found;
    for (const auto& [span, starts] : index_of(direction)) {
      auto start = starts.lower_bound({bytes.base - std::min(bytes.base, span - 1), 0});
      for (; start != starts.end() && start->first < bytes.end(); ++start) {
        const PendingCopy& copy = copies_.at(start->second);
        if (!is_hidden(start->second, copy) && overlap(copy.bytes, bytes)) found.push_back(start->second);
      }
    }
    return found;
  }

  static void widen_bounds(const PendingCopy& copy) {
    pending_bounds.widen(copy.bytes.base, copy.bytes.end());
    if (copy.direction == Direction::download) pending_download_bounds.widen(copy.bytes.base, copy.bytes.end());
  }

  void find_bounds() const {
    pending_bounds = pending_download_bounds = {};
    for (const auto& [number, copy] : copies_) {
      if (!is_hidden(number, copy)) widen_bounds(copy);
    }
  }

  void remember(const PendingCopy& copy) {
    index_of(copy.direction)[span_class(copy.bytes)].emplace(copy.bytes.base, next_number_);
    copies_.emplace(next_number_++, copy);
    widen_bounds(copy);
  }

  void forget(CopyNumber number) {
    const PendingCopy& copy = copies_.at(number);
    Index& index = index_of(copy.direction);
    const std::uint64_t span = span_class(copy.bytes);
    index[span].erase({copy.bytes.base, number});
    if (index[span].empty()) index.erase(span);
    copies_.erase(number);
    if (downloads_.empty()) pending_download_bounds = {};
    if (copies_.empty()) pending_bounds = {};
  }

  /// Uses up the digest, since the bytes may rightly change after this, and gives a download's target its values.
  void check_digest(CopyNumber number) {
    PendingCopy& copy = copies_.at(number);
    if (!copy.digest) return;
    if (*copy.digest != digest_of(copy.bytes)) {
      Api("host").notify(call::TouchPinned{number, Touch::unseen_write});
    } else if (copy.direction == Direction::download) {
      invert(copy.bytes);
    }
    copy.digest.reset();
  }

  void retire(CopyNumber number) {
    check_digest(number);
    forget(number);
  }

  /// Each copy is reported once, and not for every element that a loop touches.
  void report(const std::vector<CopyNumber>& numbers, Touch how, const CallStack& stack) {
    for (const CopyNumber number : numbers) {
      Api("host", stack).notify(call::TouchPinned{number, how});
      if (copies_.at(number).direction == Direction::download) check_digest(number);
      forget(number);
    }
  }

  void judge_last_write() {
    if (!last_write_) return;
    const SourceWrite write = *last_write_;
    last_write_.reset();
    const std::vector<CopyNumber> uploads = overlapping(write.bytes, Direction::upload);
    if (digest_of(write.bytes) != write.digest_before) return report(uploads, Touch::write, write.stack);
    same_writes_ = std::min(same_writes_ + 1, kMostSameWrites);
    for (const CopyNumber number : uploads)
      Api("host", write.stack).notify(call::TouchPinned{number, Touch::same_write});
  }

  std::map<CopyNumber, PendingCopy> copies_;
  Index uploads_, downloads_;
  std::map<Handle, CopyNumber> hidden_;  ///< the last of each stream
  CopyNumber next_number_ = 0;
  std::optional<SourceWrite> last_write_;
  int same_writes_ = 0;
};

}  // namespace

void add_pending_copy(const Api& api, const StridedBytes& bytes, Direction direction, Handle stream) {
  const OwnAccesses own;
  instance<PendingCopies>().add(api, bytes, direction, stream);
}

void scramble_last_download() {
  const OwnAccesses own;
  instance<PendingCopies>().scramble_last();
}

void unscramble_downloads(const StridedBytes& bytes) {
  const OwnAccesses own;
  if (!pending_download_bounds.is_empty()) instance<PendingCopies>().check_digests(bytes, Direction::download);
}

void stop_guarding_copies(const StridedBytes& bytes) {
  const OwnAccesses own;
  for (const Direction direction : {Direction::upload, Direction::download})
    instance<PendingCopies>().check_digests(bytes, direction);
}

void hide_copies(const std::vector<call::CopiesUpTo>& finished) {
  const OwnAccesses own;
  instance<PendingCopies>().hide(finished);
}

void unhide_copies() {
  const OwnAccesses own;
  instance<PendingCopies>().unhide();
}

void retire_finished_copies() {
  const OwnAccesses own;
  instance<PendingCopies>().retire_finished();
  retire_finished_callbacks();
  update_mirrors();
}

void retire_all_copies() {
  const OwnAccesses own;
  instance<PendingCopies>().retire_all();
  update_mirrors();
}

void host_touches(const StridedBytes& bytes, Touch how) {
  if (OwnAccesses::under_way()) return;
  const OwnAccesses own;
  instance<PendingCopies>().touch(bytes, how);
}

}  // namespace gridmark::client
