#include "cuda/sim/checks/stream_order.h"

#include <algorithm>

#include "support/overloaded.h"

namespace gridmark::sim {

void StreamOrder::add_stream(Handle stream, bool non_blocking) {
  stream_numbers_[stream] = streams_.size();
  streams_.push_back({non_blocking, {}});
}

void StreamOrder::merge(Clock& into, const Clock& from) {
  into.resize(std::max(into.size(), from.size()));
  for (std::size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

bool StreamOrder::knows(const Clock& clock, u32 operation) const {
  const u32 stream = operation_streams_[operation];
  return stream < clock.size() && clock[stream] > operation;
}

StreamOrder::Clock& StreamOrder::enter(Handle handle) {
  Stream& stream = streams_[stream_numbers_.at(handle)];
  merge(stream.clock, host_);
  // The default stream and the blocking ones wait for each other.
  if (handle == 0) {
    for (const Stream& other : streams_) {
      if (!other.non_blocking) merge(stream.clock, other.clock);
    }
  } else if (!stream.non_blocking) {
    merge(stream.clock, streams_[0].clock);
  }
  return stream.clock;
}

void StreamOrder::begin_operation(Handle stream) {
  while (first_unawaited_ < operation_streams_.size() && knows(host_, first_unawaited_)) ++first_unawaited_;
  Clock& clock = enter(stream);
  current_stream_ = stream_numbers_.at(stream);
  operation_streams_.push_back(current_stream_);
  clock.resize(std::max(clock.size(), current_stream_ + 1));
  clock[current_stream_] = operation_streams_.size();
}

bool StreamOrder::submit(const Command& command) {
  const std::size_t before = operation_streams_.size();
  std::visit(Overloaded{[&](const call::RecordEvent& record) { events_[record.event] = enter(record.stream); },
                        [&](const call::WaitEvent& wait) { merge(enter(wait.stream), events_[wait.event]); },
                        [&](const call::Synchronize& wait) {
                          if (wait.scope == call::Scope::stream) return merge(host_, enter(wait.handle));
                          if (wait.scope == call::Scope::event) return merge(host_, events_[wait.handle]);
                          for (const Stream& stream : streams_) merge(host_, stream.clock);
                        },
                        [&](const auto& operation) { begin_operation(operation.stream); }},
             command);
  return operation_streams_.size() != before;
}

}  // namespace gridmark::sim
