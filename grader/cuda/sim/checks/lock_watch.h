#pragma once

#include "cuda/sim/checks/stamp.h"
#include "cuda/sim/launch.h"

namespace gridmark::sim {

/// Notes whether a kernel that has fences acts on what an atomic returns, as one that takes a lock does. The first
/// holder of a lock has nothing to acquire, and no one follows the last, so their races show only in another Schedule.
class LockWatch : public Observer {
 public:
  void on_launch(const Launch& launch) override { set_interest({SharedReads::none, launch.program.releases}); }
  void on_access(const Access& access) override {
    may_lock_ = may_lock_ || (is_atomic(access.role) && observes(access.role));
  }

  bool may_lock() const { return may_lock_; }

 private:
  bool may_lock_ = false;
};

}  // namespace gridmark::sim
