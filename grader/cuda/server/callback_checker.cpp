#include "cuda/server/callback_checker.h"

#include <fmt/format.h>

#include "cuda/server/message.h"

namespace gridmark {
namespace {

constexpr std::string_view kCallbackMemory = "a callback's memory";
/// Past this many, the earlier callbacks are no longer checked.
constexpr std::size_t kMostCallbackPages = 1 << 16;

}  // namespace

std::uint64_t CallbackChecker::start(Handle stream, const Header& call) {
  order_.begin_callback(stream);
  latest_[stream] = order_.current();
  running_[order_.current()] = {stream, call};
  return order_.current();
}

std::optional<Handle> CallbackChecker::end(std::uint64_t callback, std::span<const call::CallbackUse> uses) {
  using enum call::CallbackAccess;
  const auto entry = running_.extract(callback);
  if (!entry) return std::nullopt;
  ByteUses all, shared;
  for (const call::CallbackUse& use : uses) {
    if (use.access == free) {
      uses_.forget(use.range);
      continue;
    }
    const ByteUses::Kind kind = use.access == read    ? &ByteUses::Page::read
                                : use.access == write ? &ByteUses::Page::written
                                                      : &ByteUses::Page::signals;
    all.add(use.range, kind);
    if (use.is_shared != 0) shared.add(use.range, kind);
  }
  // In practice one thread runs all callbacks, and programs rely on that for their counts and logs in ordinary memory.
  if (const PendingUses::Use* other = uses_.find_unordered(shared))
    report_unordered("a callback", entry.mapped().call, *other);
  if (running_.empty()) order_.end_callbacks();
  if (uses_.page_count() > kMostCallbackPages) uses_.clear();
  uses_.add(std::move(all), callback, entry.mapped().call);
  return entry.mapped().stream;
}

std::optional<int> CallbackChecker::running_line() const {
  return running_.empty() ? std::nullopt : std::optional(locate_(running_.begin()->second.call.stack));
}

bool CallbackChecker::any_pending() {
  std::erase_if(latest_, [&](const auto& callback) { return order_.is_awaited(callback.second); });
  if (latest_.empty()) uses_.clear();
  return !latest_.empty();
}

void CallbackChecker::check(const ByteUses& uses, const Header& call) {
  if (const PendingUses::Use* callback = uses_.find_unordered(uses)) report_unordered(name_of(call), call, *callback);
}

bool CallbackChecker::check(const call::TouchCallback& touch, const Header& call) {
  if (touch.by_copy == 0) return check_host(touch, call.stack);
  ByteUses uses;
  uses.add(touch.range, touch.how == call::Touch::read ? &ByteUses::Page::read : &ByteUses::Page::written);
  check(uses, call);
  return false;
}

void CallbackChecker::report_unordered(const std::string& operation, const Header& call,
                                       const PendingUses::Use& callback) {
  const int callback_line = locate_(callback.call->stack);
  log_.add({FindingKind::race, SeverityRule::error, locate_(call.stack), callback_line, kCallbackMemory}, 1, [&] {
    return Wording{fmt::format("{} and the callback{} use the same memory, on streams that nothing orders", operation,
                               on_line(callback_line)),
                   "a callback runs when its stream gets to it, and holds up only that stream: put both on one stream, "
                   "or make one wait with cudaStreamWaitEvent",
                   "another stream uses it", "this callback uses it"};
  });
}

bool CallbackChecker::check_host(const call::TouchCallback& touch, const CallStack& stack) {
  using call::Touch;
  const PendingUses::Conflict conflict = uses_.find_conflict(touch.range, touch.how != Touch::read);
  const PendingUses::Use* const callback = conflict.use;
  if (callback == nullptr) return false;
  const bool is_flag = touch.how == Touch::read && uses_.find(touch.range, &ByteUses::Page::signals) == callback;
  const bool is_harmless = touch.how == Touch::same_write && !conflict.writes;
  const SeverityRule rule = is_flag || is_harmless ? SeverityRule::warning : SeverityRule::error;
  const int callback_line = locate_(callback->call->stack);
  log_.add({FindingKind::race, rule, locate_(stack), callback_line, kCallbackMemory}, 1, [&] {
    const char* verb = touch.how == Touch::read ? "reads" : touch.how == Touch::free ? "frees" : "writes";
    const char* remedy = is_flag           ? "wait for the stream first, or make a flag that it sets a std::atomic"
                         : conflict.writes ? "wait for the stream before the host uses the memory"
                                           : "wait for the stream first, or give each callback data of its own";
    return Wording{
        fmt::format("the host {} memory that the callback{} may not have {} yet{}", verb, on_line(callback_line),
                    conflict.writes ? "written" : "read", is_harmless ? "; the value is the same either way" : ""),
        fmt::format("a callback runs when its stream gets to it, not when it is queued: {}", remedy),
        fmt::format("the host {} it", verb), conflict.writes ? "this writes it" : "this reads it"};
  });
  // A loop would otherwise be reported for each element.
  if (rule == SeverityRule::error) uses_.clear();
  return is_flag;
}

}  // namespace gridmark
