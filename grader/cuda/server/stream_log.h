#pragma once

#include <functional>
#include <set>
#include <variant>
#include <vector>

#include "cuda/server/device.h"

namespace gridmark {

/// Keeps what a program gave its streams, to tell afterwards which copies could run beside which launches.
class StreamLog {
 public:
  void add_stream(Handle stream, bool non_blocking) { entries_.emplace_back(NewStream{stream, non_blocking}); }
  /// `id` is the caller's name for a launch or a copy.
  void add(const Command& command, std::size_t id);

  /// The asynchronous copies from or to pinned memory that nothing orders against some launch which `counts`.
  std::set<std::size_t> copies_beside(const std::function<bool(std::size_t)>& counts) const;

 private:
  enum class Kind : std::uint8_t { launch, pinned_copy, other };
  struct Work {
    Kind kind;
    Handle stream;
    std::size_t id;
  };
  struct NewStream {
    Handle stream;
    bool non_blocking;
  };

  std::vector<std::variant<Work, NewStream, call::RecordEvent, call::WaitEvent, call::Synchronize>> entries_;
};

}  // namespace gridmark
