#include "cuda/server/stream_log.h"

#include <algorithm>
#include <map>

#include "cuda/server/stream_order.h"
#include "support/overloaded.h"

namespace gridmark {
namespace {

/// Pairs copies with launches as they come. Each is the current operation when it is added.
class OverlapSearch {
 public:
  StreamOrder order;
  std::set<std::size_t> found;

  void add_copy(Handle stream, std::size_t id) {
    std::erase_if(latest_launches_, [&](const auto& launch) { return order.is_awaited(launch.second); });
    if (std::ranges::all_of(latest_launches_,
                            [&](const auto& launch) { return order.precedes_current(launch.second); })) {
      unpaired_[stream].push_back({order.current(), id});
    } else {
      found.insert(id);
    }
  }

  void add_launch(Handle stream) {
    latest_launches_[stream] = order.current();
    for (auto& [other, copies] : unpaired_) {
      for (; !copies.empty() && !order.precedes_current(copies.back().operation); copies.pop_back())
        found.insert(copies.back().id);
    }
    std::erase_if(unpaired_, [&](const auto& entry) {
      return entry.second.empty() || order.is_awaited(entry.second.back().operation);
    });
  }

 private:
  struct QueuedCopy {
    StreamOrder::Operation operation;
    std::size_t id;
  };

  std::map<Handle, StreamOrder::Operation> latest_launches_;  ///< by stream
  std::map<Handle, std::vector<QueuedCopy>> unpaired_;        ///< by stream, oldest first
};

}  // namespace

void StreamLog::add(const Command& command, std::size_t id) {
  const auto add_wait = [&](const call::Synchronize& wait) {
    // A synchronous copy comes as a copy in the default stream and a wait for that stream.
    Work* last = entries_.empty() ? nullptr : std::get_if<Work>(&entries_.back());
    const bool is_for_default = wait.scope == call::Scope::stream && wait.handle == 0 && wait.is_for_callback == 0;
    if (is_for_default && last != nullptr && last->kind == Kind::pinned_copy && last->stream == 0)
      last->kind = Kind::other;
    entries_.emplace_back(wait);
  };
  const auto add_work = [&](Kind kind, Handle stream) { entries_.emplace_back(Work{kind, stream, id}); };
  std::visit(Overloaded{[&](const call::Launch& launch) { add_work(Kind::launch, launch.stream); },
                        [&](const call::Copy& copy) {
                          add_work(copy.pinned != 0 ? Kind::pinned_copy : Kind::other, copy.stream);
                        },
                        [&](const call::Fill& fill) { add_work(Kind::other, fill.stream); },
                        [&](const call::Synchronize& wait) { add_wait(wait); },
                        [&](const auto& event) { entries_.emplace_back(event); }},
             command);
}

std::set<std::size_t> StreamLog::copies_beside(const std::function<bool(std::size_t)>& counts) const {
  OverlapSearch search;
  for (const auto& entry : entries_) {
    std::visit(Overloaded{[&](const Work& work) {
                            search.order.begin_operation(work.stream);
                            if (work.kind == Kind::pinned_copy) search.add_copy(work.stream, work.id);
                            if (work.kind == Kind::launch && counts(work.id)) search.add_launch(work.stream);
                          },
                          [&](const NewStream& made) { search.order.add_stream(made.stream, made.non_blocking); },
                          [&](const auto& ordering) { search.order.submit(ordering); }},
               entry);
  }
  return std::move(search.found);
}

}  // namespace gridmark
