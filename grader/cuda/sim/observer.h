// The interpreter only executes. Every checker is an Observer, which the interpreter tells of each launch, block,
// barrier, memory access and fault. The checkers are in checks/, and SimDevice::observe attaches them.
#pragma once

#include <optional>
#include <string_view>

#include "cuda/sim/region.h"
#include "cuda/sim/subscripts.h"

namespace gridmark::sim {

struct Launch;
struct Warp;

enum class AccessKind : u8 { plain, atomic, texture };

/// The threads that an atomic or a fence works between. There is one device, so the system's scope is the device's.
enum class Scope : u8 { block, device };

/// The part that an access plays in PTX's memory model. A texture's is told from its AccessKind.
enum class Role : u8 {
  plain,
  texture,
  non_coherent,   ///< a load through the read-only cache: __ldg, or a const __restrict__ pointer
  first_guess,    ///< a plain load that only gives a compare-and-swap loop its first value
  volatile_data,  ///< a volatile store, or a volatile load whose value is used whatever it is
  volatile_flag,  ///< a volatile load that tests or waits for a value
  atomic,
  observing_atomic,  ///< an atomic load, or an update whose result is used
  block_atomic,      ///< these two are the same with block scope
  observing_block_atomic,
};
constexpr u32 kRoles = 10;

constexpr Role atomic_role(Scope scope, bool observes) {
  if (scope == Scope::block) return observes ? Role::observing_block_atomic : Role::block_atomic;
  return observes ? Role::observing_atomic : Role::atomic;
}

/// What an atomic access orders by itself, with no fence.
enum class Ordering : u8 {
  relaxed,
  acquire,
  release,
  acquire_release,
  /// A count such as atomicInc, with no ordering named. It acquires where it changes the count, because NVIDIA's
  /// last-block reductions have no fence after it.
  ticket,
  phase,  ///< on an mbarrier: an arrival releases, and a test acquires what came before the last phase's end
};

/// The state space that an instruction names.
enum class Reach : u8 { generic, global, shared, local };

/// A shared access's part in the wider one that ptxas makes of it and its neighbours.
struct JoinedPart {
  u8 width = 0;  ///< of the wide access; 0 if there is none
  u8 index = 0, count = 0;
};

/// Whether the program needs what a load reads, which matters if that was never written.
enum class Need : u8 {
  unknown,
  padding,  ///< what is missing may be the unused part of a tensor core's tile
  certain,  ///< it is computed with, and so not a struct's padding
};

/// What an instruction asks of memory, apart from the addresses.
struct Request {
  Mask lanes = 0;
  u32 width = 0;
  int line = 0;
  Reach reach = Reach::generic;
  AccessKind kind = AccessKind::plain;
  bool writes = false;
  bool counted = true;  ///< false if a GPU would not make it: ptxas removes a load whose result nothing uses
  Role role = Role::plain;
  Ordering ordering = Ordering::relaxed;
  bool updates = false;  ///< it is an atomic that both reads and writes
  bool polls = false;    ///< a loop may be waiting for another thread to change what it reads
  u32 step = 0;          ///< of a load or store instruction; an Action's is Launch::action_step
  JoinedPart joined{};
  Need need = Need::unknown;
};

enum class Pattern : u8 {
  scattered,
  uniform,     ///< every active lane has the same offset
  contiguous,  ///< the active lanes are neighbours, each following the one before
};

/// A half-open range of byte offsets in a region.
struct Span {
  u32 begin = 0, end = 0;
};

/// The memory access of one instruction of one warp, within one region. Every lane is in bounds, and the
/// offsets differ by multiples of the width.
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

/// The lanes of an access that have the same fault. `address` is that of the first of these lanes.
struct MemoryFault {
  FaultKind kind;
  const Region* region;  ///< null if the address belongs to none
  Address address;
  const Warp* warp;
  Mask lanes;
  u32 width;
  int line;
  bool writes;
  const Lanes<Address>* addresses;         ///< by lane; set only for `lanes`
  const Subscripts* subscripts = nullptr;  ///< set if it is one of these that is out of bounds, and not the address
  const Placement* placement = nullptr;    ///< set if it is the array's start that is, or may be, misaligned
  Need need = Need::unknown;
  bool in_library = false;     ///< as in Step; set only for an unwritten read
  bool is_copied_gap = false;  ///< the first lane reads what a copy brought from memory that nothing wrote
};

enum class WarpFaultKind : u8 {
  unwritten_variable,  ///< `name` says which, if it is known
  unwritten_item,      ///< the same, but a library uses it, and may discard the result
  absent_lane,         ///< a shuffle read a lane that took no part
  members_missing,     ///< a warp-wide operation names lanes that never come
  outside_own_mask,    ///< lanes do a warp-wide operation whose mask does not name them
  no_such_texture,
  partial_warp,        ///< these lanes are missing from an operation on matrices
  different_matrices,  ///< these lanes give another pointer or stride than the first does
  unaligned_matrix,    ///< a pointer or a stride is less aligned than CUDA requires, though a card would do the access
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
  u32 id = 0, other_id = 0;  ///< as in `bar.sync 1`
  u32 pc = 0;                ///< of this barrier's instruction
};

/// A barrier with a count of threads, which has just been met.
struct NamedBarrier {
  u32 id;
  u32 threads;
  Mask waiting;  ///< a bit for each warp that waits at it, and did not only arrive
  int line;
};

struct Fence {
  const Warp* warp;
  Mask lanes;
  Scope scope;
  bool acquires, releases;
  int line;
};

/// What an observer needs to know of plain reads of shared memory, which are the commonest accesses.
enum class SharedReads : u8 {
  each,
  counted,  ///< those that repeat an earlier one may come to `on_repeats` instead
  none,
};

/// The accesses that an observer needs to be told of. Sparing it the others saves a call for each.
struct Interest {
  SharedReads shared_reads = SharedReads::each;
  bool other_accesses = true;
  bool instructions = false;  ///< at most one observer of a run may ask for `on_instructions`
};

/// Each hook runs before its event takes effect.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// No access to the region will follow, and no replay.
  virtual void on_discard(const Region& /*region*/) {}
  virtual void on_stream(Handle /*stream*/, bool /*non_blocking*/) {}
  virtual void on_command(const Command& /*command*/) {}
  /// The current copy or fill reads this range of the region or, if `stored` is not null, writes `stored` to it.
  virtual void on_transfer(const Region& /*region*/, u64 /*offset*/, u64 /*bytes*/, const std::byte* /*stored*/) {}
  /// The host reads or writes managed or mapped memory, as if by this copy. That is no command, and orders nothing.
  virtual void on_mirror_copy(const call::Copy& /*copy*/) {}
  virtual void on_launch(const Launch& /*launch*/) {}
  virtual void on_block(const Launch& /*launch*/) {}
  /// The running block is put aside, so that others can run.
  virtual void on_suspend(const Launch& /*launch*/) {}
  /// A suspended block goes on. To an observer that keeps no state for each block, that is the start of a block.
  virtual void on_resume(const Launch& launch) { on_block(launch); }
  virtual void on_barrier(const Barrier& /*barrier*/) {}
  /// A warp is counted at the named barrier with this id.
  virtual void on_arrival(const Warp& /*warp*/, u32 /*id*/) {}
  virtual void on_named_barrier(const NamedBarrier& /*barrier*/) {}
  virtual void on_warp_sync(const Warp& /*warp*/, Mask /*lanes*/) {}
  virtual void on_fence(const Fence& /*fence*/) {}
  /// The last expected thread has arrived at the mbarrier at this address, which completes its phase.
  virtual void on_phase_end(Address /*barrier*/) {}
  /// Called only for global and shared memory, and only for the accesses that `interest` names.
  virtual void on_access(const Access& /*access*/) {}
  /// The running block has made this read of shared memory `count` more times, in any warps and at any offsets.
  virtual void on_repeats(const Access& /*read*/, u64 /*count*/) {}
  /// A warp is about to use this texture or surface object.
  virtual void on_texture(Handle /*texture*/) {}
  virtual void on_shuffle(Mask /*lanes*/, int /*line*/) {}
  virtual void on_divergence(int /*line*/) {}
  /// These lanes have just run the instructions from `begin` up to `end`, after the hooks of their accesses.
  virtual void on_instructions(const Warp& /*warp*/, u32 /*begin*/, u32 /*end*/, Mask /*lanes*/) {}
  /// A block has run unusually long, and was not proved endless. `executed` counts the whole run's instructions.
  virtual void on_long_block(u64 /*executed*/) {}
  /// The guard or the selector of a Step holds in `holds`, of `lanes`. Only `probe_conditions` makes a program say so.
  virtual void on_condition(u32 /*step*/, Mask /*holds*/, Mask /*lanes*/) {}
  /// These lanes run a Step that a CountedStep names as `probed`. Only WorkProbes make a program say so.
  virtual void on_counted_step(u32 /*step*/, Mask /*lanes*/, int /*line*/) {}
  virtual void on_fault(const MemoryFault& /*fault*/) {}
  virtual void on_fault(const WarpFault& /*fault*/) {}

  const Interest& interest() const { return interest_; }

 protected:
  void set_interest(Interest interest) { interest_ = interest; }

 private:
  Interest interest_;
};

}  // namespace gridmark::sim
