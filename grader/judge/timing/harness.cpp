#include "judge/timing/harness.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "cuda/server/device.h"
#include "lab/type_names.h"

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "gridmark_harness_fatbin:\n"
    ".incbin \"" GRIDMARK_HARNESS_FATBIN
    "\"\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char gridmark_harness_fatbin[];

namespace gridmark::gpu {
namespace {

/// The cache does not evict strictly in order of use, so the flush reads this many times its size.
constexpr std::uint64_t kFlushedCacheSizes = 3;
constexpr std::uint64_t kGatePatienceNs = 10'000'000;
/// Several of the driver's time slices, which are about 2 ms.
constexpr std::uint64_t kProbeNs = 6'000'000;
constexpr std::uint64_t kMostLostNs = kProbeNs / 20;

Owned<CUstream> urgent_stream(const Driver& driver) {
  int least = 0, greatest = 0;
  driver.priority_range(&least, &greatest);
  return driver.new_stream(CU_STREAM_NON_BLOCKING, greatest);
}

Owned<void*> pinned_memory(const Driver& driver, std::size_t bytes) {
  void* memory = nullptr;
  driver.allocate_pinned(&memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
  return {memory, driver.free_pinned};
}

}  // namespace

Harness::Harness(const Context& context, MemoryPool& pool, const fs::path& kernels)
    : context_(context),
      driver_(context.driver),
      pool_(pool),
      module_(driver_.new_module(kernels.empty() ? gridmark_harness_fatbin : read_file(kernels).c_str())),
      fill_(find("fill")),
      compare_(find("compare")),
      read_all_(find("read_all")),
      watch_clock_(find("watch_clock")),
      gate_(find("gate")),
      urgent_(urgent_stream(driver_)),
      pinned_(pinned_memory(driver_, sizeof(Mailbox))),
      mailbox_(new (pinned_.get()) Mailbox),
      tally_(pool.take(sizeof(Tally))),
      flush_buffer_(pool.take(kFlushedCacheSizes * context.info().l2_bytes)) {}

CUfunction Harness::find(const std::string& name) const {
  CUfunction function = nullptr;
  driver_.get_function(&function, module_.get(), name.c_str());
  return function;
}

/// Launches the kernel with as many threads as the card holds.
template <class... Arguments>
void Harness::launch_wide(CUfunction kernel, Arguments... arguments) const {
  std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
  driver_.launch(kernel, context_.resident_threads() / kHarnessBlockThreads, 1, 1, kHarnessBlockThreads, 1, 1, 0,
                 nullptr, pointers.data(), nullptr);
}

template <class... Arguments>
void Harness::launch_one(CUfunction kernel, CUstream stream, Arguments... arguments) const {
  std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
  driver_.launch(kernel, 1, 1, 1, 1, 1, 1, 0, stream, pointers.data(), nullptr);
}

void Harness::read(std::span<std::byte> into, Address from) const {
  driver_.download(into.data(), from, into.size(), nullptr);
  driver_.synchronize_stream(nullptr);
}

void Harness::fill(Address array, const CardValues& values) const { launch_wide(fill_, array, values); }

Difference Harness::compare(Address actual, const CardValues& expected, const Bounds& bounds) const {
  Tally tally;
  driver_.upload(tally_.address(), &tally, sizeof tally, nullptr);
  launch_wide(compare_, actual, expected, bounds.slack, bounds.largest, tally_.address());
  read(std::as_writable_bytes(std::span(&tally, 1)), tally_.address());
  Difference difference{
      .wrong = tally.wrong, .sum_of_squares = tally.sum_of_squares, .compared = expected.random.count};
  if (tally.wrong == 0) return difference;

  Array element(expected.random.type, 1);
  const auto first_wrong_in = [&](Address array) {
    read(element.bytes, array + tally.first_index * element.bytes.size());
    return element[0];
  };
  difference.first_index = tally.first_index;
  difference.expected =
      expected.stored != 0 ? first_wrong_in(expected.stored) : InputArray{expected.random}[tally.first_index];
  difference.actual = first_wrong_in(actual);
  difference.poisoned = !is_integer(element.type) && element.is_poison(0);
  return difference;
}

std::vector<std::uint64_t> Harness::suspects(Address array, const CardValues& starting, bool filled,
                                             unsigned count) const {
  static_assert(kPoison == 0xff, "the kernel knows poison as -1 or NaN, and fresh memory must read as kNoSuspect");
  std::vector<std::uint64_t> picks(count);
  const Block block = pool_.take(count * sizeof(std::uint64_t));
  launch_wide(find("suspects"), array, starting, filled ? 1 : 0, count, block.address());
  read(std::as_writable_bytes(std::span(picks)), block.address());
  std::erase(picks, kNoSuspect);
  for (std::uint64_t& pick : picks) pick &= UINT32_MAX;
  return picks;
}

// It reads rather than writes, or the timed kernel would pay for writing the dirty lines back.
void Harness::flush_l2() const {
  // Kernels can mark lines to be evicted last. Cards without that feature refuse the call.
  driver_.reset_persisting_l2.unchecked();
  launch_wide(read_all_, flush_buffer_.address(), flush_buffer_.bytes() / 16);
}

void Harness::close_gate() { launch_one(gate_, nullptr, ++gates_, kGatePatienceNs, mailbox_); }

void Harness::open_gate() { std::atomic_ref(mailbox_->opened_gates).store(gates_); }

bool Harness::card_is_shared() const {
  context_.make_current();
  launch_one(watch_clock_, urgent_.get(), kProbeNs, mailbox_);
  driver_.synchronize_stream(urgent_.get());
  return mailbox_->lost_ns > kMostLostNs;
}

double Harness::multiply_add(ElementType type, int turns) const {
  launch_wide(find("multiply_add_" + std::string(enumerator_of(type))), turns, tally_.address());
  return 2.0 * kFmasPerTurn * turns * static_cast<double>(context_.resident_threads());
}

}  // namespace gridmark::gpu
