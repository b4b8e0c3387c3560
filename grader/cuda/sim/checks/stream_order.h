#pragma once

#include <map>
#include <vector>

#include "cuda/server/device.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

/// Tracks which operations (launches, copies and fills) are ordered before which, through streams, events and the
/// host's waits. Operations are numbered from 0 as they are submitted. The order is kept as vector clocks over streams.
class StreamOrder {
 public:
  void add_stream(Handle stream, bool non_blocking);
  /// Returns true if the command is an operation, which then becomes the current one.
  bool submit(const Command& command);

  /// Whether `operation` is sure to end before the current one begins.
  bool precedes_current(u32 operation) const { return knows(streams_[current_stream_].clock, operation); }
  /// The first operation that may still be running. All before it precede the current operation and every later one.
  u32 first_open() const { return streams_.size() == 1 ? operation_streams_.size() - 1 : first_unawaited_; }

 private:
  /// For each stream, one more than its latest operation that is known to be done.
  using Clock = std::vector<u32>;
  struct Stream {
    bool non_blocking = false;
    Clock clock;
  };

  static void merge(Clock& into, const Clock& from);
  bool knows(const Clock& clock, u32 operation) const;
  /// The stream's clock, after the waits that anything submitted to it implies.
  Clock& enter(Handle stream);
  void begin_operation(Handle stream);

  std::vector<Stream> streams_{1};
  std::map<Handle, std::size_t> stream_numbers_{{0, 0}};
  std::map<Handle, Clock> events_;
  Clock host_;
  std::vector<u32> operation_streams_;
  std::size_t current_stream_ = 0;
  u32 first_unawaited_ = 0;
};

}  // namespace gridmark::sim
