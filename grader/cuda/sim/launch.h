#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "cuda/server/printed_output.h"
#include "cuda/sim/address_map.h"
#include "cuda/sim/device_heap.h"
#include "cuda/sim/observer.h"
#include "cuda/sim/program.h"
#include "cuda/sim/repeated_reads.h"

namespace gridmark::sim {

class HangDetector;

/// A texture or surface object.
struct Texture {
  call::CreateTexture spec;  ///< with the extent, pitch and format of its array filled in
  Region* region;
  u64 offset;
  bool destroyed = false;
};

/// The order in which a launch's blocks, and a block's warps, take their turns. A GPU may take either.
enum class Schedule : u8 { forward, reversed };

/// The state of the simulated device that lasts from one launch to the next.
struct Machine {
  std::vector<std::unique_ptr<Region>> globals;  ///< by slot: the module's variables, then allocations
  DeviceHeap heap;
  std::map<Handle, Texture> textures;
  std::vector<Observer*> observers;
  /// If only a sample of blocks runs, this is told of accesses to every kind of memory, before the observers are.
  Observer* pager = nullptr;
  Observer* instruction_observer = nullptr;  ///< the one of the observers that asks for them, if any does
  PrintedOutput* output = nullptr;
  u64 executed = 0;  ///< warp instructions
  u64 instruction_limit = 0;
  Schedule schedule = Schedule::forward;
  u8 poison = kPoison;  ///< as in Image
  u32 next_region_id = 0;
  bool has_streams = false;  ///< the host has made a stream, so later work could run beside a kernel

  template <class... Parameters, class... Arguments>
  void notify(void (Observer::*hook)(Parameters...), const Arguments&... arguments) const {
    for (Observer* observer : observers) (observer->*hook)(arguments...);
  }
  template <class Fault>
  void report(const Fault& fault) const {
    for (Observer* observer : observers) observer->on_fault(fault);
  }

  Region* find_global(Address address) const {
    const u64 index = global_index(address);
    return index < globals.size() ? globals[index].get() : nullptr;
  }
};

/// The memory that the driver gives a cooperative launch, in which cooperative groups count the arrivals at
/// grid.sync().
constexpr Address kGridWorkspaceBase = (Address{4} << kSlotBits) + (Address{1} << (kSlotBits - 1));
constexpr u32 kGridWorkspaceBytes = 8;

inline bool is_grid_workspace(const Region& region) { return region.base == kGridWorkspaceBase; }

/// One kernel's state while it runs. The shared and local regions are those of the running block.
struct Launch {
  Machine& machine;
  const Program& program;
  Dim3 grid, block;
  Dim3 block_index;
  u64 block_number = 0;  ///< the same, counted through the grid
  bool is_cooperative = false;
  u32 dynamic_shared_bytes = 0;
  std::unique_ptr<Region> parameters, grid_workspace;
  std::vector<std::unique_ptr<Region>> shared, local;
  HangDetector* hang_detector = nullptr;  ///< of the running block
  u64 examine_after = 0;                  ///< it is shown each backward jump once Machine::executed is past this
  u32 action_step = 0;                    ///< the Step of the Action that ran last
  u64 global_polls = 0;                   ///< how often warps have polled global memory
  /// For each instruction, the end of the longest unbroken run of instructions that began there, in any launch so far.
  std::vector<u32> run_ends;
  RepeatedReads repeated_reads;

  /// Whether any warp has come to each instruction.
  std::vector<bool> reached() const {
    std::vector<bool> flags(program.code.size());
    u32 end = 0;
    for (u32 pc = 0; pc < flags.size(); ++pc) flags[pc] = pc < (end = std::max(end, run_ends[pc]));
    return flags;
  }

  /// The region whose slot holds this generic address, if any.
  Region* find(Address address) const {
    if (address >> kSlotBits >= kFirstGlobalSlot) return machine.find_global(address);
    if (address >= kLocalWindow) return at(local, (address - kLocalWindow) >> kLocalSlotBits);
    if (address >> kSlotBits <= kSharedWindow >> kSlotBits) return find_shared(address - kSharedWindow);
    if (address >> kSlotBits == kParameterBase >> kSlotBits) return parameters.get();
    if (address >= DeviceHeap::kWindow) return machine.heap.find(address);
    return address >> kSlotBits == kGridWorkspaceBase >> kSlotBits ? grid_workspace.get() : nullptr;
  }
  Region* find_shared(u64 address) const { return at(shared, shared_index(address)); }

 private:
  static Region* at(const std::vector<std::unique_ptr<Region>>& regions, u64 index) {
    return index < regions.size() ? regions[index].get() : nullptr;
  }
};

/// The coordinates of element number `index` of a block or a grid.
constexpr Dim3 coordinates(u64 index, Dim3 shape) {
  return {static_cast<u32>(index % shape.x), static_cast<u32>(index / shape.x % shape.y),
          static_cast<u32>(index / shape.x / shape.y)};
}

}  // namespace gridmark::sim
