#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cuda/server/device.h"

namespace gridmark {

/// Tracks which operations (launches, copies and fills) are ordered before which, through streams, events and the
/// host's waits. Operations are numbered from 0 as they are submitted.
///
/// The order is kept as vector clocks over chains, in each of which every operation follows the one before. A stream
/// goes on with a chain that it follows if there is one, so that a loop which makes a stream each time keeps clocks
/// short.
class StreamOrder {
 public:
  using Operation = std::uint32_t;

  void add_stream(Handle stream, bool non_blocking) { streams_[stream] = {non_blocking}; }
  /// Its work goes on, but nothing more is submitted to it.
  void close_stream(Handle stream) { streams_.at(stream).clock = Clock(); }
  /// Whether there is any stream besides the default one.
  bool has_streams() const { return streams_.size() > 1; }

  /// Returns true if the command is an operation, which then becomes the current one.
  bool submit(const Command& command);
  /// Queues an operation that is no command, such as a stream-ordered free. It becomes the current one.
  void begin_operation(Handle stream);
  /// Queues a callback, which becomes the current operation. Until `end_callbacks`, the host is that callback, and so
  /// has waited for all that it follows.
  void begin_callback(Handle stream);
  void end_callbacks() { callbacks_.clear(); }
  Operation current() const { return operation_chains_.size() - 1; }

  /// Whether `operation` is sure to end before the current one begins.
  bool precedes_current(Operation operation) const { return knows(current_, operation); }
  /// Whether the host has waited for the end of `operation`.
  bool is_awaited(Operation operation) const { return knows(host_, operation) || knows(callbacks_, operation); }
  /// Whether `wait` would end only after `operation`.
  bool would_await(const call::Synchronize& wait, Operation operation) { return knows(awaited_by(wait), operation); }
  /// The first operation that may still be running. All before it precede the current operation and every later one.
  Operation first_open() const { return has_streams() ? first_unawaited_ : current(); }

 private:
  /// For each chain, one more than its latest operation that is known to be done.
  using Clock = std::vector<Operation>;
  struct Stream {
    bool non_blocking = false;
    std::size_t chain = 0;  ///< of its latest operation
    Clock clock = {};
  };

  static void merge(Clock& into, const Clock& from);
  bool knows(const Clock& clock, Operation operation) const {
    const std::uint32_t chain = operation_chains_[operation];
    return chain < clock.size() && clock[chain] > operation;
  }
  /// The stream, after the waits that anything submitted to it implies.
  Stream& enter(Handle handle);
  void wait_for_event(const call::WaitEvent& wait);
  void wait_on_host(const call::Synchronize& wait);
  const Clock& awaited_by(const call::Synchronize& wait);
  /// A chain whose last operation the stream follows. It is new if there is none.
  std::size_t chain_for(const Stream& stream);

  std::map<Handle, Stream> streams_{{0, Stream{false, 0, {}}}};
  std::map<Handle, Clock> events_;
  Clock host_, current_;
  Clock callbacks_;  ///< all that the running callbacks follow
  Clock blocking_;   ///< all that was submitted to the streams which the default stream waits for
  Clock submitted_;  ///< all that was submitted
  std::vector<std::uint32_t> operation_chains_;
  Operation first_unawaited_ = 0;
};

}  // namespace gridmark
