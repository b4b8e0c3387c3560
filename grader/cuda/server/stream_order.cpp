#include "cuda/server/stream_order.h"

#include <algorithm>

#include "support/overloaded.h"

namespace gridmark {

void StreamOrder::merge(Clock& into, const Clock& from) {
  into.resize(std::max(into.size(), from.size()));
  for (std::size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

StreamOrder::Stream& StreamOrder::enter(Handle handle) {
  Stream& stream = streams_.at(handle);
  merge(stream.clock, host_);
  // The default stream and the blocking ones wait for each other.
  if (!stream.non_blocking) merge(stream.clock, handle == 0 ? blocking_ : streams_.at(0).clock);
  return stream;
}

std::size_t StreamOrder::chain_for(const Stream& stream) {
  const auto follows = [&](std::size_t chain) {
    return chain < stream.clock.size() && stream.clock[chain] == submitted_[chain];
  };
  if (follows(stream.chain)) return stream.chain;
  for (std::size_t chain = 0; chain < submitted_.size(); ++chain) {
    if (follows(chain)) return chain;
  }
  submitted_.push_back(0);
  return submitted_.size() - 1;
}

void StreamOrder::begin_operation(Handle handle) {
  while (first_unawaited_ < operation_chains_.size() && knows(host_, first_unawaited_)) ++first_unawaited_;
  Stream& stream = enter(handle);
  stream.chain = chain_for(stream);
  operation_chains_.push_back(stream.chain);
  stream.clock.resize(std::max(stream.clock.size(), stream.chain + 1));
  stream.clock[stream.chain] = submitted_[stream.chain] = operation_chains_.size();
  if (!stream.non_blocking) merge(blocking_, stream.clock);
  current_ = stream.clock;
}

void StreamOrder::begin_callback(Handle stream) {
  begin_operation(stream);
  merge(callbacks_, current_);
}

void StreamOrder::wait_on_host(const call::Synchronize& wait) {
  // A callback in the default stream still orders the blocking streams, which this does.
  const Clock& awaited = awaited_by(wait);
  if (wait.is_for_callback == 0) merge(host_, awaited);
}

void StreamOrder::wait_for_event(const call::WaitEvent& wait) {
  Stream& stream = enter(wait.stream);
  merge(stream.clock, events_[wait.event]);
  if (!stream.non_blocking) merge(blocking_, stream.clock);
}

const StreamOrder::Clock& StreamOrder::awaited_by(const call::Synchronize& wait) {
  if (wait.scope == call::Scope::stream) return enter(wait.handle).clock;
  return wait.scope == call::Scope::event ? events_[wait.handle] : submitted_;
}

bool StreamOrder::submit(const Command& command) {
  const std::size_t before = operation_chains_.size();
  std::visit(Overloaded{[&](const call::RecordEvent& record) { events_[record.event] = enter(record.stream).clock; },
                        [&](const call::WaitEvent& wait) { wait_for_event(wait); },
                        [&](const call::Synchronize& wait) { wait_on_host(wait); },
                        [&](const auto& operation) { begin_operation(operation.stream); }},
             command);
  return operation_chains_.size() != before;
}

}  // namespace gridmark
