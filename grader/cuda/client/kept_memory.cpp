// Like a conservative garbage collector, this takes any word for a pointer if it looks like one. A mistake can
// therefore only hide a leak.
#include "cuda/client/kept_memory.h"

#include <malloc.h>

#include <map>

#include "cuda/client/host_heap.h"
#include "cuda/client/mirrors.h"
#include "cuda/client/thread_locals.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names for the bounds of the static variables
extern "C" char __data_start[], _end[];

namespace gridmark::client {
namespace {

class PointerSearch {
 public:
  explicit PointerSearch(const std::vector<MemoryRange>& sought)
      : visited_((heap_.end - heap_.begin) / HostHeap::kAlignment + 1) {
    for (const MemoryRange& range : sought) sought_[range.base] = range.bytes;
    // The client's own tables hold every device pointer.
    for (const void* object : own_objects()) visit(address_of(object));
  }

  /// The bases of the sought ranges that static variables point into, themselves or by way of the heap or a mirror.
  std::vector<Address> run() {
    // These are not followed into the heap, since malloc's lists of freed blocks start among them.
    if (const MemoryRange variables = thread_local_variables(); variables.base != 0) scan(variables);
    unscanned_ = {{address_of(__data_start), address_of(_end) - address_of(__data_start)}};
    // Pinned memory and __managed__ variables are never sought, and count as static.
    for (const auto& [base, bytes] : mirrored_) {
      if (sought_.count(base) == 0) unscanned_.push_back(bytes);
    }
    while (!unscanned_.empty() && !sought_.empty()) {
      const MemoryRange range = unscanned_.back();
      unscanned_.pop_back();
      scan(range);
    }
    return found_;
  }

 private:
  void scan(MemoryRange range) {
    constexpr std::uint64_t kWord = sizeof(Address);
    for (Address at = (range.base + kWord - 1) / kWord * kWord; at + kWord <= range.base + range.bytes; at += kWord) {
      const Address word = word_at(at);
      if (word == 0) continue;
      // `new T[n]` may point a word into its block.
      visit(word / HostHeap::kAlignment * HostHeap::kAlignment);
      const auto after = sought_.upper_bound(word);
      if (after == sought_.begin() || word - std::prev(after)->first >= std::prev(after)->second) continue;
      found_.push_back(std::prev(after)->first);
      const auto [first, last] = mirrored_.equal_range(found_.back());
      for (auto part = first; part != last; ++part) unscanned_.push_back(part->second);
      sought_.erase(std::prev(after));
    }
  }

  /// Queues the block at this address, if there seems to be one in use and it is new.
  void visit(Address block) {
    if (!heap_.contains(block)) return;
    const std::size_t index = (block - heap_.begin) / HostHeap::kAlignment;
    if (visited_[index]) return;
    visited_[index] = true;
    const std::uint64_t size = heap_.size_of(block);
    if (size != 0 && heap_.is_in_use(block)) unscanned_.push_back({block, size - HostHeap::kHeaderBytes});
  }

  std::multimap<Address, MemoryRange> mirrored_ = latest_mirrored_bytes();
  HostHeap heap_;
  std::vector<bool> visited_;
  std::map<Address, std::uint64_t> sought_;
  std::vector<MemoryRange> unscanned_;
  std::vector<Address> found_;
};

}  // namespace

void report_kept_memory() {
  const Api api("return");
  const std::vector<MemoryRange> unfreed = api.ask(call::ListUnfreed{}).payload_as<MemoryRange>();
  if (unfreed.empty()) return;
  mallopt(M_TRIM_THRESHOLD, -1);  // the heap must not shrink while it is searched
  for (const Address address : PointerSearch(unfreed).run()) api.notify(call::Keep{address});
}

}  // namespace gridmark::client
