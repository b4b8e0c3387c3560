#include "judge/whole_program/call_log.h"

namespace gridmark {

void CallLog::add(const Message& message, const Reply& reply) {
  using namespace call;
  const CallStack& place = message.header.stack;
  const auto* const launch = std::get_if<Launch>(&message.call);
  const bool is_launch = launch != nullptr;
  if (is_any_of<Launch, Copy, Fill, RecordEvent>(message.call))
    ++work_[{message.call.index(), is_launch ? launch->kernel : 0}];
  if (reply.error != CudaError::success) {
    failures_.insert_or_assign(place, Failure{message.function(), reply.error, is_launch});
  } else if (is_any_of<Launch, Allocate, AllocateAsync, AllocateMirrored, SetSharedLimit>(message.call)) {
    successes_.insert(place);
    for (auto& [failed_place, failure] : failures_) failure.has_later_launch = failure.has_later_launch || is_launch;
  }
}

}  // namespace gridmark
