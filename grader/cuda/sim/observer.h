#pragma once

#include <string_view>

#include "cuda/sim/region.h"

namespace gridmark::sim {

struct Launch;
struct Warp;

enum class AccessKind : u8 { plain, atomic, texture };

/// The state space that an instruction names.
enum class Reach : u8 { generic, global, shared, local };

/// What an instruction asks of memory, apart from the addresses.
struct Request {
  Mask lanes = 0;
  u32 width = 0;
  int line = 0;
  Reach reach = Reach::generic;
  AccessKind kind = AccessKind::plain;
  bool writes = false;
  bool counted = true;  ///< a real GPU would make it; ptxas removes a load whose result nothing uses
  bool acquires = false, releases = false;
  bool phased = false;  ///< on a barrier object, where a release shows only once its phase has ended
  bool polls = false;   ///< a loop may be waiting for another thread to change what it reads
};

enum class Pattern : u8 {
  scattered,
  uniform,     ///< every active lane has the same offset
  contiguous,  ///< the active lanes are neighbours, each following the one before
};

/// Bytes of a region.
struct Span {
  u32 begin = 0, end = 0;
};

/// One instruction of one warp, on one region. Every lane is in bounds and aligned.
struct Access : Request {
  alignas(64) Lanes<u32> offsets;  ///< inactive lanes repeat the first active one
  Region* region;
  const Warp* warp;
  const std::byte* stored;  ///< for a write, `width` bytes for each lane in turn; null for a read
  Pattern pattern;
  Span span;       ///< from its lowest byte to past its highest
  u32 lane_count;  ///< of active lanes
};

enum class FaultKind : u8 { out_of_bounds, misaligned, freed, read_only, wrong_space, unwritten };

/// Lanes of an access that went wrong in one way. The details are those of the first.
struct MemoryFault {
  FaultKind kind;
  const Region* region;  ///< null if the address belongs to none
  Address address;
  const Warp* warp;
  Mask lanes;
  u32 width;
  int line;
  bool writes;
  const Lanes<Address>* addresses;  ///< of each of the lanes
};

enum class WarpFaultKind : u8 {
  unwritten_variable,  ///< `name` says which, if it is known
  absent_lane,         ///< a shuffle read a lane that took no part
  members_missing,     ///< a warp-wide operation names lanes that never come
  no_such_texture,
};

struct WarpFault {
  WarpFaultKind kind;
  const Warp* warp;
  Mask lanes;
  int line;
  std::string_view name;
};

struct Barrier {
  const Launch* launch;
  int line;
  u32 waiting;    ///< threads at this barrier
  u32 exited;     ///< threads that have left the kernel
  u32 elsewhere;  ///< threads at another barrier
  int other_line;
};

/// The interpreter executes; observers watch. Each hook runs before the event takes effect.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void on_stream(Handle /*stream*/, bool /*non_blocking*/) {}
  virtual void on_command(const Command& /*command*/) {}
  /// The current copy or fill reads these bytes or, if `stored` is set, is about to write those.
  virtual void on_transfer(const Region& /*region*/, u64 /*offset*/, u64 /*bytes*/, const std::byte* /*stored*/) {}
  virtual void on_launch(const Launch& /*launch*/) {}
  virtual void on_block(const Launch& /*launch*/) {}
  virtual void on_barrier(const Barrier& /*barrier*/) {}
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  /// The last arrival has come to the barrier object at this address.
  virtual void on_phase_end(Address /*barrier*/) {}
  /// Only global and shared memory's accesses are shown.
  virtual void on_access(const Access& /*access*/) {}
  virtual void on_shuffle(Mask /*lanes*/, int /*line*/) {}
  virtual void on_divergence(int /*line*/) {}
  virtual void on_fault(const MemoryFault& /*fault*/) {}
  virtual void on_fault(const WarpFault& /*fault*/) {}
};

}  // namespace gridmark::sim
