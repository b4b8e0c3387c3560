#include "cuda/server/pinned_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cuda/server/recording.h"

namespace gridmark {
namespace {

using call::Touch;

constexpr const char* kWaitForCopy =
    "an asynchronous copy uses pinned memory when its stream gets to it, not when it is called: wait for the copy "
    "first, with cudaStreamSynchronize or an event, or give each copy memory of its own";

Wording describe_touch(Touch touch, bool is_download, int copy_line) {
  const std::string copy = copy_line == 0 ? "an earlier copy" : fmt::format("the copy on line {}", copy_line);
  const std::string pending = is_download ? "may not have filled yet" : "may not have read yet";
  const char* copy_label = is_download ? "this copy fills it" : "this copy reads it";
  const auto by_host = [&](const char* verb, const char* remark = "") {
    return Wording{fmt::format("the host {} pinned memory that {} {}{}", verb, copy, pending, remark), kWaitForCopy,
                   fmt::format("the host {} it", verb), copy_label};
  };
  switch (touch) {
    case Touch::read: return by_host("reads");
    case Touch::write: return by_host("writes");
    case Touch::same_write: return by_host("writes", "; the value is the same either way");
    case Touch::free: return by_host("frees");
    case Touch::caller_read:
      return {"the function returns while this copy may not have filled the caller's array yet",
              "a result in the host's memory must be there when the function returns: wait for every stream first"};
    case Touch::copy:
      return {fmt::format("a copy uses pinned memory that {} {}, on streams that nothing orders", copy, pending),
              "put both on one stream, or make one wait with cudaStreamWaitEvent", "another copy uses it", copy_label};
    default:
      return {fmt::format("the host changes the pinned {} of a copy before it has waited for the copy",
                          is_download ? "target" : "source"),
              kWaitForCopy};
  }
}

}  // namespace

void PinnedChecker::add(const call::Copy& copy, const CallStack& stack) {
  pending_[copy.stream].push_back(copies_.size());
  copies_.push_back({order_.current(), is_download(copy), stack});
}

std::vector<std::uint64_t> PinnedChecker::take_finished() {
  std::vector<std::uint64_t> finished;
  for (auto stream = pending_.begin(); stream != pending_.end();) {
    std::deque<std::uint64_t>& queue = stream->second;
    for (; !queue.empty() && order_.is_awaited(copies_[queue.front()].operation); queue.pop_front())
      finished.push_back(queue.front());
    stream = queue.empty() ? pending_.erase(stream) : std::next(stream);
  }
  return finished;
}

std::vector<call::CopiesUpTo> PinnedChecker::awaited() const {
  std::vector<call::CopiesUpTo> awaited;
  for (const auto& [stream, queue] : pending_) {
    const auto end = std::ranges::partition_point(
        queue, [&](std::uint64_t number) { return order_.is_awaited(copies_[number].operation); });
    if (end != queue.begin()) awaited.push_back({stream, *std::prev(end)});
  }
  return awaited;
}

bool PinnedChecker::is_ready(const call::Query& query) {
  bool ready = true;
  for (const auto& [stream, queue] : pending_) {
    for (const std::uint64_t number : queue) {
      PinnedCopy& copy = copies_[number];
      if (!order_.would_await(query.wait, copy.operation)) break;
      if (!order_.is_awaited(copy.operation) && !std::exchange(copy.was_queried, true)) ready = false;
    }
  }
  return ready;
}

void PinnedChecker::check(const call::TouchPinned& touch, const CallStack& stack) {
  if (touch.copy >= copies_.size()) return;
  const PinnedCopy& copy = copies_[touch.copy];
  if (touch.how == Touch::copy && order_.precedes_current(copy.operation)) return;
  const int copy_line = locate_(copy.stack), line = touch.how == Touch::unseen_write ? 0 : locate_(stack);
  const SeverityRule rule = touch.how == Touch::same_write ? SeverityRule::warning : SeverityRule::error;
  log_.add({FindingKind::race, rule, line != 0 ? line : copy_line, line != 0 ? copy_line : 0, "pinned memory"}, 1,
           [&] { return describe_touch(touch.how, copy.is_download, copy_line); });
}

}  // namespace gridmark
