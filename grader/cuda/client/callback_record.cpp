#include "cuda/client/callback_record.h"

#include <cerrno>
#include <ostream>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include "cuda/client/mirrors.h"
#include "cuda/client/pinned_memory.h"
#include "cuda/client/thread_locals.h"

// These are weak, so that only a program that uses the streams has them.
[[gnu::weak]] extern const char standard_output __asm__("_ZSt4cout");
[[gnu::weak]] extern const char standard_error __asm__("_ZSt4cerr");

namespace gridmark::client {
namespace {

/// Older compilers call the same hooks for a volatile flag as for any other variable.
constexpr bool kHooksShowVolatile = __GNUC__ >= 11;
constexpr std::size_t kMostRecordedPages = 1 << 15;

/// memcpy would call the hooks again.
std::uint64_t value_of(MemoryRange range) {
  std::uint64_t value = 0;
  for (std::uint64_t i = range.bytes; i > 0; --i)
    value = value << 8 | from_bits<const std::uint8_t*>(range.base)[i - 1];
  return value;
}

}  // namespace

bool is_shared_with_device(Address address) {
  return lies_in_pinned(StridedBytes::run(address, 1)) || find_mirror(address).has_value();
}

CallbackRecord::CallbackRecord() {
#if __has_include(<sys/single_threaded.h>)
  // A program has threads on a GPU, so the counts of its shared pointers are atomic there.
  __libc_single_threaded = 0;
#endif
}

/// On a GPU the callback has a stack and thread-local variables of its own. Any thread may format the standard streams.
bool CallbackRecord::is_private(Address address) const {
  static const std::uint64_t reach = thread_local_variables().bytes;
  const auto is_in = [&](const void* start, std::uint64_t bytes) { return address - address_of(start) < bytes; };
  return (address >= address_of(__builtin_frame_address(0)) && address < address_of(this)) ||
         address + reach - address_of(&errno) < 2 * reach || is_in(&standard_output, sizeof(std::ostream)) ||
         is_in(&standard_error, sizeof(std::ostream));
}

void CallbackRecord::add(MemoryRange range, bool writes) {
  if (pauses_ > 0 || is_private(range.base)) return;
  pause();  // the tables use the heap, and that calls the hooks
  if (writes && !kHooksShowVolatile) has_signalled_ = true;
  if (writes && range.bytes <= sizeof(std::uint64_t)) last_write_ = {range, value_of(range)};
  if (bytes_.pages.size() < kMostRecordedPages)
    bytes_.add(range, writes ? &ByteUses::Page::written : &ByteUses::Page::read);
  resume();
}

void CallbackRecord::add_free(MemoryRange range) {
  if (pauses_ > 0) return;
  ByteUses::for_each_page(range, [&](Address page, ByteRun run) {
    if (const auto found = bytes_.pages.find(page); found != bytes_.pages.end()) found->second.remove(run);
  });
  if (last_write_ && last_write_->range.base - range.base < range.bytes) last_write_.reset();
  frees_[range.base] = std::max(frees_[range.base], range.bytes);
}

std::vector<call::CallbackUse> CallbackRecord::uses() const {
  using call::CallbackAccess;
  std::vector<call::CallbackUse> uses;
  const auto add_use = [&](MemoryRange range, CallbackAccess access) {
    const std::uint32_t is_shared = is_shared_with_device(range.base) ? 1 : 0;
    ByteUses::for_each_page(range, [&](Address page, ByteRun run) {
      uses.push_back({{page + run.begin, run.end - run.begin}, access, is_shared});
    });
  };
  // A plain flag or count is a race, but one that programs poll without harm.
  if (last_write_ && !is_shared_with_device(last_write_->range.base) &&
      value_of(last_write_->range) == last_write_->before + 1) {
    add_use(last_write_->range, CallbackAccess::flag);
  }
  for (const auto& [page, bytes] : bytes_.pages) {
    for (const CallbackAccess access : {CallbackAccess::read, CallbackAccess::write}) {
      for (const ByteRun run : (access == CallbackAccess::read ? bytes.read : bytes.written).runs()) {
        const MemoryRange range{page + run.begin, run.end - run.begin};
        add_use(range, access);
        // Kernels know registered memory by another address.
        if (const auto mirror = find_mirror(range.base); mirror && mirror->kind == Mirrored::registered)
          add_use({mirror->on_device(range.base), range.bytes}, access);
      }
    }
  }
  return uses;
}

}  // namespace gridmark::client
