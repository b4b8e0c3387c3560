// The part of the Session that serves managed and mapped memory. What passes between the host's mirror and the device
// is recorded as copies, so a replay repeats it, times it, and shows work that the host did there.
#include <cstring>

#include "cuda/server/call_rules.h"
#include "cuda/server/session.h"

namespace gridmark {
namespace {

/// More runs than this in one write are copied as one, with the bytes between them.
constexpr std::size_t kMostSeparateRuns = 64;

Refusal damaged_write() { return {CudaError::invalid_value, "its data has the wrong size"}; }

}  // namespace

Address Session::allocate(const call::AllocateMirrored& allocation, const Message& message) {
  const Address address = resources_.create(allocation);
  if (address == 0) return 0;
  record_wait_before_reuse(LifetimeChecker::Queued::no);
  if (allocation.kind != call::MirrorKind::managed) return address;
  lifetimes_.allocated({address, allocation.bytes}, LifetimeChecker::Queued::no, message);
  device_.start_mirror(address);
  mirrors_.started({address, allocation.bytes}, allocation.kind);
  const call::Fill zeros{address, allocation.bytes, allocation.bytes, 1, 0, 0};
  device_.zero_mirror(zeros);
  record_for_host(zeros);
  return address;
}

void Session::start_mirror(const call::StartMirror& mirror) {
  if (mirrors_.covers({mirror.address, 1})) return;
  const bool is_variable = variables_.contains(mirror.address);
  const MemoryRange range{mirror.address,
                          is_variable ? variables_.at(mirror.address) : resources_.pinned_bytes(mirror.address)};
  device_.start_mirror(range.base);
  mirrors_.started(range, is_variable ? call::MirrorKind::managed : call::MirrorKind::pinned);
}

void Session::check_mirror(MemoryRange range) const {
  if (range.bytes > call::kLargestMirrorChunk || !mirrors_.covers(range))
    throw Refusal(CudaError::invalid_value, "the memory is neither managed nor mapped");
}

/// The host's own accesses have ended before anything that it submits later, on any stream.
void Session::record_for_host(const Command& command, std::span<const std::byte> data) {
  if (!options_.records) return;
  recording_.add(command, data);
  recording_.add(call::Synchronize{call::Scope::stream, 0}, {});
}

void Session::note_mirrored(ByteUses&& uses, const Message& message) {
  callbacks_.check(uses, message.header);
  mirrors_.add(std::move(uses), message.header);
}

void Session::read_mirror(const call::ReadMirror& read, Response& response) {
  check_mirror(read.range);
  if (read.wants_bytes != 0) {
    response.payload.resize(read.range.bytes);
    device_.read_mirror(response.payload, read.range.base);
    record_for_host(Device::download_of(read.range), response.payload);
  }
  response.append(mirrors_.pending_uses(read.range));
}

void Session::write_mirror(const call::WriteMirror& write, Message& message) {
  check_mirror(write.range);
  if (write.runs > write.range.bytes || message.payload.size() != write.range.bytes + write.runs * sizeof(ByteRun))
    throw damaged_write();
  std::vector<ByteRun> runs(write.runs);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::memcpy(&runs[i], &message.payload[write.range.bytes + i * sizeof(ByteRun)], sizeof(ByteRun));
    if (runs[i].begin >= runs[i].end || runs[i].end > write.range.bytes || (i > 0 && runs[i].begin < runs[i - 1].end))
      throw damaged_write();
  }

  has_sent_registered_pointer_ = has_sent_registered_pointer_ || resources_.points_into_pinned(message.payload);
  const auto copy = [&](std::span<const ByteRun> part) {
    const MemoryRange range{write.range.base + part.front().begin, part.back().end - part.front().begin};
    const std::span<std::byte> data = std::span(message.payload).subspan(part.front().begin, range.bytes);
    device_.write_mirror(range.base, data, part);
    record_for_host(Device::upload_of(range), data);
  };
  if (runs.size() > kMostSeparateRuns) {
    // A kernel may rightly be using the bytes in between.
    if (options_.records) recording_.add(call::Synchronize{call::Scope::device, 0}, {});
    copy(runs);
  } else {
    for (const ByteRun& run : runs) copy({&run, 1});
  }
  if (write.has_unseen_writes != 0) device_.count_as_written(write.range);
}

}  // namespace gridmark
