#pragma once

#include <map>
#include <set>

#include "cuda/server/session.h"

namespace gridmark {

/// Which calls of a run failed, and how much work of each kind it submitted.
class CallLog {
 public:
  struct Failure {
    std::string function;
    CudaError error;
    bool is_launch;
    bool has_later_launch = false;  ///< that succeeded, after the last failure at this place
  };

  void add(const Message& message, const Reply& reply);

  /// By the place of the call.
  const std::map<CallStack, Failure>& failures() const { return failures_; }
  bool has_succeeded(const CallStack& place) const { return successes_.contains(place); }
  bool has_same_work(const CallLog& other) const { return work_ == other.work_; }

 private:
  std::map<CallStack, Failure> failures_;
  std::set<CallStack> successes_;
  /// Copies, fills and recorded events by their index in Call, and launches by their kernel too. Failed ones count.
  std::map<std::pair<std::size_t, std::uint64_t>, std::uint64_t> work_;
};

}  // namespace gridmark
