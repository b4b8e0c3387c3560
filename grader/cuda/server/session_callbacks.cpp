// The part of the Session that serves streams' callbacks.
#include <cstring>

#include "cuda/server/call_rules.h"
#include "cuda/server/session.h"

namespace gridmark {
namespace {

void check_in_one_page(MemoryRange range) {
  if (range.bytes == 0 || range.bytes > ByteUses::kPageBytes - range.base % ByteUses::kPageBytes)
    throw Refusal(CudaError::invalid_value, "its bytes are not in one page");
}

}  // namespace

void Session::start_callback(const call::StartCallback& callback, const Message& message, Response& response) {
  submit(call::Synchronize{call::Scope::stream, callback.stream, 1});
  response.reply.value = callbacks_.start(callback.stream, message.header);
  response.append(pinned_.awaited());
}

void Session::end_callback(const call::EndCallback& callback, const Message& message) {
  std::vector<call::CallbackUse> uses(
      std::min(message.payload.size() / sizeof(call::CallbackUse), call::kMostCallbackUses));
  for (std::size_t i = 0; i < uses.size(); ++i) {
    std::memcpy(&uses[i], &message.payload[i * sizeof(call::CallbackUse)], sizeof(call::CallbackUse));
    check_in_one_page(uses[i].range);
  }
  const std::optional<Handle> stream = callbacks_.end(callback.callback, uses);
  if (!stream || callback.has_signalled == 0) return;
  // A thread that got the signal may have destroyed the stream by now.
  submit(resources_.has_stream(*stream) ? call::Synchronize{call::Scope::stream, *stream}
                                        : call::Synchronize{call::Scope::device, 0});
}

void Session::touch_callback(const call::TouchCallback& touch, const Message& message, Response& response) {
  check_in_one_page(touch.range);
  if (callbacks_.check(touch, message.header)) {
    submit(call::Synchronize{call::Scope::device, 0});
    response.reply.value = 1;
  }
  const Address page = touch.range.base - touch.range.base % ByteUses::kPageBytes;
  response.append(callbacks_.pending_uses({page, ByteUses::kPageBytes}));
}

}  // namespace gridmark
