#pragma once

#include <optional>
#include <set>
#include <vector>

#include "cuda/gpu/driver.h"
#include "cuda/protocol/calls.h"

namespace gridmark::gpu {

/// One program's streams and events. Their handles are numbers, so that no pointer of ours reaches the program.
///
/// While a replay is timed, the host must not wait: the card would stand idle until the host wakes, which depends on
/// the machine's load. An extra stream, the stand-in, then takes the host's place. It waits for whatever the host would
/// have waited for, and all that is submitted later waits for the stand-in.
class Streams {
 public:
  explicit Streams(const Driver& driver) : driver_(driver) {}

  Handle create(const call::CreateStream& stream);
  Handle create(const call::CreateEvent& event);

  /// The stream on which to submit a command.
  CUstream enter(Handle stream);
  void submit(const call::RecordEvent& record) { driver_.record_event(event(record.event), enter(record.stream)); }
  void submit(const call::WaitEvent& wait) { driver_.wait_event(enter(wait.stream), event(wait.event), 0); }
  void submit(const call::Synchronize& wait);

  /// From here on, every stream follows what the default stream has been given so far, and the host does not wait.
  void fork();
  /// Makes the default stream follow every other, and lets the host wait again.
  void join();

 private:
  struct StandIn {
    Owned<CUstream> stream;
    Owned<CUevent> link;
  };

  CUstream stream(Handle handle) const;
  CUevent event(Handle handle) const;
  StandIn& stand_in();
  void order(CUstream earlier, CUstream later);
  void wait_on_device(const call::Synchronize& wait);

  const Driver& driver_;
  std::vector<Owned<CUstream>> streams_;
  std::vector<Owned<CUevent>> events_;
  std::optional<StandIn> stand_in_;
  bool forked_ = false;
  std::set<Handle> unawaited_;  ///< streams with work that the stand-in has not waited for
  std::set<Handle> caught_up_;  ///< streams that already wait for all that the stand-in has waited for
};

}  // namespace gridmark::gpu
