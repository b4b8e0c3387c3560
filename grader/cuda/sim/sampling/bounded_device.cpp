#include "cuda/sim/sampling/bounded_device.h"

#include <fmt/format.h>

#include "cuda/sim/sampling/block_sample.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

/// A launch is judged too large only after this fraction of the budget, since its first blocks may not be typical. Its
/// sample then gets as much again.
constexpr u64 kTrialsInBudget = 40;
/// The checks keep several bytes for each that is touched. So with more memory than this, a launch may do only as much
/// work as two trials.
constexpr u64 kMostCheckedBytes = 256 << 20;
constexpr u64 kMostAllocatedGb = 8;

/// What the checks of a warp's access to global memory cost, in the time of one instruction.
constexpr u64 kGlobalAccessCost = 24;

struct LaunchTooLarge {};

}  // namespace

BoundedDevice::BoundedDevice(Image& image, const ResourceTable& resources, SimOptions options, WorkBound bound,
                             PrintedOutput& output)
    : SimDevice(image, resources, options, output), bound_(std::move(bound)) {
  machine_.instruction_limit = std::max(bound_.budget, bound_.limit);
  watch({});
}

void BoundedDevice::BlockGate::on_access(const Access& access) {
  if (access.region->space == ptx::Space::global) device_.machine_.executed += kGlobalAccessCost;
}

void BoundedDevice::watch(std::vector<Observer*> observers) {
  // The gate comes first, so that no other observer hears of a block that does not start.
  observers.insert(observers.begin(), &gate_);
  observe(std::move(observers));
}

Address BoundedDevice::allocate(u64 bytes, ArrayLabel label) {
  const Address address = SimDevice::allocate(bytes, std::move(label));
  if (peak_bytes() > kMostAllocatedGb << 30)
    throw Unsupported(fmt::format("a program with more than {} GB of device memory", kMostAllocatedGb));
  return address;
}

void BoundedDevice::free(Address allocation) {
  SimDevice::free(allocation);
  Region& region = *machine_.find_global(allocation);
  machine_.notify(&Observer::on_discard, region);
  region.bytes = {};
  region.written = {};
}

bool BoundedDevice::would_pass_budget(u64 blocks) const {
  const u64 spent = machine_.executed - launch_start_, trial = bound_.budget / kTrialsInBudget;
  if (turn_ == 0 || spent < trial) return false;
  const u64 left = machine_.instruction_limit - std::min(machine_.instruction_limit, launch_start_);
  return blocks > (peak_bytes() > kMostCheckedBytes ? std::min(left, 2 * trial) : left) / (spent / turn_ + 1);
}

void BoundedDevice::before_block(const Launch& launch) {
  if (!is_past_needed_ && point() >= bound_.needed) {
    is_past_needed_ = true;
    machine_.instruction_limit = machine_.executed + bound_.budget;
  }
  if (!cut_) {
    const bool is_cut_here = bound_.cut && point() == RunPoint{bound_.cut->launch, bound_.cut->in_order};
    const bool is_spent = machine_.executed > machine_.instruction_limit;
    if (is_cut_here || (is_past_needed_ && (is_spent || would_pass_budget(launch.grid.volume()))))
      throw LaunchTooLarge();
  }
  ++turn_;
}

bool BoundedDevice::is_limit_of_work(const Stopped& stopped) const {
  return stopped.finding.kind == FindingKind::timeout && !stopped.finding.is_proved_hang &&
         machine_.executed > machine_.instruction_limit;
}

void BoundedDevice::run_sample(const call::Launch& launch) {
  KernelRunner& blocks = runner(launch.kernel, program(launch.kernel));
  const auto run = [&](u64 index) {
    cut_->sampled.push_back(index);
    blocks.run_block(index, false);
  };
  if (!is_past_needed_) {
    for (const u64 index : bound_.cut->sampled) {
      if (point() < bound_.needed && index < cut_->blocks) run(index);
    }
    return;
  }
  const u64 end = machine_.executed + bound_.budget / kTrialsInBudget;
  machine_.instruction_limit = machine_.executed + bound_.budget / 4;
  const bool is_forward = machine_.schedule == Schedule::forward;
  BlockSample sample(launch.grid, 0);
  while (sample.size() < BlockSample::kWithNeighbours || machine_.executed < end) {
    const std::optional<SampledBlock> block = sample.next();
    if (!block) return;
    if ((is_forward ? block->index : cut_->blocks - 1 - block->index) >= cut_->in_order) run(block->index);
  }
}

void BoundedDevice::launch(const call::Launch& launch, std::span<const std::byte> parameters) {
  launch_start_ = machine_.executed;
  const auto begin_cut = [&] {
    if (!cut_) cut_ = {launch_, program(launch.kernel).name, launch.grid.volume(), turn_};
  };
  try {
    try {
      SimDevice::launch(launch, parameters);
    } catch (const LaunchTooLarge&) {
      begin_cut();
      run_sample(launch);
    }
  } catch (const Stopped& stopped) {
    // A sampled block may wait for one that is not in the sample.
    if (!is_limit_of_work(stopped) && !(cut_ && stopped.finding.kind == FindingKind::unsupported)) throw;
    begin_cut();
    cut_->is_in_block = true;
  }
  if (cut_ && (cut_->is_in_block || cut_->blocks_run() < cut_->blocks))
    throw Stopped(unsupported_finding("this launch of " + cut_->kernel + " to its end"));
  cut_.reset();
  turn_ = 0;
  if (launch_++ == bound_.last_launch) throw Unsupported("any later launch");
}

}  // namespace gridmark::sim
