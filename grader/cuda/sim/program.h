// The simulator decodes each kernel once into a Program. Calls are inlined, operands become offsets in a warp's
// register file, and each instruction is bound to a handler that computes all 32 lanes.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuda/sim/observer.h"

namespace gridmark::sim {

struct Instruction;
class ResultWatch;

using Handler = void (*)(Warp&, const Instruction&, Mask);
/// A handler that can capture state. It is slower, and serves instructions that are rare in inner loops.
using Action = std::function<void(Warp&, Mask)>;

enum class Width : u8 { bit, word, double_word };

/// A register or a constant, as a place in a warp's register file. A predicate is one Mask.
struct Value {
  u32 slot = 0;
  Width width = Width::bit;
};

/// Slot 0 is a predicate that always holds.
constexpr Value kTrue{0, Width::bit};

enum class Flow : u8 {
  next,
  jump,  ///< to `immediate`
  exit,
  /// Slots 0 and 1 are the result and the vote of a reduction. Slot 2 has the barrier's id, and `immediate` is not 0 if
  /// that can differ between threads. Slot 3 has the count of threads, if its BarrierKind has one.
  barrier,
  warp_sync,  ///< waits for the lanes in slot 0
  /// Waits for the lanes in slot 0, which may be at other collectives with the same `immediate`. The handler then runs,
  /// and finds every lane's slot 1 in Warp::collective.
  collective,
};

/// Set in the `immediate` of a warp-wide instruction that has no mask, and itself reports lanes that are missing.
constexpr u64 kWholeWarpOperation = u64{1} << 63;

constexpr bool is_warp_wide(Flow flow) { return flow == Flow::warp_sync || flow == Flow::collective; }

enum class BarrierKind : u8 {
  whole_block,
  counted,  ///< it waits for a given number of threads
  arrival,  ///< it counts towards a given number, and does not wait
};

enum class BarrierReduction : u8 { none, count, all, any };

struct Instruction {
  Handler run = nullptr;
  Flow flow = Flow::next;
  BarrierKind barrier = BarrierKind::whole_block;
  BarrierReduction reduction = BarrierReduction::none;
  Width input_width = Width::bit;  ///< of a collective's slot 1
  u32 guard = kTrue.slot;
  Mask guard_flip = 0;
  int line = 0;
  std::array<u32, 5> slots{};
  Request request{};  ///< of a load or store, without its lanes
  u64 immediate = 0;
  const Action* action = nullptr;

  bool is_guarded() const { return ((guard ^ kTrue.slot) | guard_flip) != 0; }
};

enum class SpecialKind : u8 { tid, ntid, ctaid, nctaid, laneid, warpid, lanemask, dynamic_smem_size, grid_workspace };

/// One of PTX's special registers, such as %tid.x.
struct Special {
  SpecialKind kind;
  /// The axis, or which word of an address. For a lane mask, the sum of 1 (lower lanes), 2 (this lane) and 4 (higher).
  u8 part = 0;
};

/// Extends the low bits of `value` to 64 as `type` says.
constexpr u64 extended(u64 value, ptx::Type type) {
  return ptx::is_signed(type) ? sign_extended(value, ptx::bits_of(type)) : value & low_bits(ptx::bits_of(type));
}

/// A register that holds part of the kernel's parameters throughout a launch.
struct ParameterValue {
  Value value;
  u32 offset;
  ptx::Type type;
};

enum class StepKind : u8 {
  compute,
  select,   ///< its third source is the predicate that chooses between the first two
  product,  ///< it multiplies or masks its first two sources, and adds the third if it has one
  sum,
  difference,
  collective,  ///< its targets come from other lanes' sources
  load,
  store,
  update,    ///< it reads and writes one place, as an atomic does
  transfer,  ///< it copies from global to shared memory
};

/// The form of the copy that a load may be part of.
enum class CopyShape : u8 {
  lone,
  local_scalar,  ///< a lone load that names a local variable or one of its members, and so is not of padding
  pieces,        ///< one of several loads that lie side by side
  loop,          ///< in a loop of the compiler's own, or of the bytes that it leaves over
};

/// What the program does with each byte that a load reads. A byte may be in neither mask, if that is not known.
struct LoadUse {
  u32 computed_bytes = 0;
  u32 copied_bytes = 0;  ///< at most stored again
  CopyShape shape = CopyShape::lone;
  u32 bytes_before = 0, bytes_after = 0;  ///< that the other pieces cover
  /// If any byte is stored: a register in which each lane has a bit for each byte that it last found without a value.
  std::optional<Value> gaps;
};

/// Byte `to` of a store is byte `from` of the load that has these `gaps`.
struct CarriedByte {
  Value gaps;
  u32 from, to;
  bool is_one_of_several;  ///< the byte may come by another path instead
};

/// The part of a multiprocessor that an instruction keeps busy.
enum class Unit : u8 { none, integer, fp32, fp64, special, widening, tensor, shuffle, texture, local, memory };

/// What a PTX instruction becomes on a card. A fraction stands for one that is often merged with its neighbour.
struct InstructionCost {
  float instructions = 0;
  Unit unit = Unit::none;
  float operations = 0;  ///< of that unit
};

/// What the counters need to know of an instruction.
struct StepWork {
  u32 multiplications = 0, tensor_multiplications = 0;  ///< by each thread
  u32 type_bytes = 0;                                   ///< of the first type that it names, if any
  bool is_float = false;                                ///< of that type
  bool loads_constant = false;   ///< from constant memory, which holds the kernel's parameters too
  bool only_moves = false;       ///< it copies, packs or selects values
  bool is_non_coherent = false;  ///< it loads through the read-only cache
  InstructionCost cost;
};

/// What one thread adds to the counters at a Step.
struct CountedStep {
  u32 step;
  u32 probed;  ///< the Step whose probe counts the threads
  u32 multiply_adds, constants;
};

/// The registers that one PTX instruction reads and writes, by slot, for analyses of how values flow.
struct Step {
  u32 begin = 0, end = 0;  ///< the instructions that it was decoded to
  StepKind kind = StepKind::compute;
  bool is_shared = false;         ///< its only address is in shared memory
  bool has_hidden_input = false;  ///< it depends on more than registers and memory, such as on the clock
  bool in_library = false;        ///< it is a load in the headers of Thrust or CUB
  u32 unused_bytes = 0;           ///< as in ptx::Instruction; all of them if it only sets a bit-field
  u32 guard = kTrue.slot;
  Mask guard_flip = 0;
  std::vector<u32> sources, targets;
  std::vector<u32> controls;  ///< addresses, masks and the like, which decide what it does rather than give it data
  LoadUse use;
  std::vector<CarriedByte> carried;
  Handler plain_access = nullptr;  ///< of a copy's load or store, whose instruction also passes on the gaps
  StepWork work;

  bool loads() const { return kind == StepKind::load || kind == StepKind::update || kind == StepKind::transfer; }
  bool stores() const { return kind == StepKind::store || kind == StepKind::update || kind == StepKind::transfer; }
  /// The predicate that decides whether it runs, or else which source it takes.
  u32 condition() const { return guard == kTrue.slot && kind == StepKind::select ? sources[2] : guard; }
};

struct RegionPlan {
  ArrayLabel label;
  u32 bytes = 0;
  Placement placement;
  bool dynamic = false;   ///< sized by the launch
  bool reserved = false;  ///< as in Region
};

struct Program {
  std::string name;  ///< as in the source, not mangled
  int line = 0;
  std::vector<Instruction> code;
  std::deque<Action> actions;
  std::vector<Step> steps{1};  ///< in the order of the code; the first stands for none
  u32 register_bytes = 0;
  std::map<u32, Width> widths;  ///< by slot
  std::vector<std::pair<Value, u64>> constants;
  std::vector<std::pair<Value, Special>> specials;
  std::vector<ParameterValue> parameters;
  std::set<u32> struct_parameters;        ///< the slots of those that are numbers in a struct
  std::vector<RegionPlan> shared, local;  ///< by slot
  std::vector<Placement> variables;       ///< the global and constant ones, by slot
  /// It has a fence, a releasing atomic or a named barrier, so it can order accesses among chosen threads.
  bool releases = false;
  bool has_named_barriers = false;  ///< some barrier has a count of threads
  bool copies_asynchronously = false;
  bool is_library = false;   ///< it is a kernel of Thrust or CUB
  u32 repeatable_reads = 0;  ///< how many loads may use RepeatedReads
  u32 has_met_gaps = 0;      ///< the slot of a predicate, which is set for good once the warp has written to any `gaps`
  std::shared_ptr<ResultWatch> results;    ///< if it has probes that feed one
  std::vector<CountedStep> counted_steps;  ///< if it has WorkProbes
};

}  // namespace gridmark::sim
