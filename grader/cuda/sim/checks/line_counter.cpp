#include "cuda/sim/checks/line_counter.h"

#include <utility>

namespace gridmark::sim {
namespace {

Address array_at(const call::CopyEnd& end) { return end.place == call::Place::host ? 0 : global_base_of(end.address); }

Transfer transfer_of(const call::Copy& copy) {
  const auto& [width, height, depth] = copy.bytes;
  const Address to = array_at(copy.to), from = array_at(copy.from);
  return {to, from, width * height * depth, to == 0 || from == 0};
}

}  // namespace

const WorkLog& LineCounter::log() {
  if (tally_.launch != nullptr) log_.add(std::exchange(tally_, {}));
  return log_;
}

void LineCounter::on_command(const Command& command) {
  log();
  log_.streams.add(command, log_.operations.size());
  if (const auto* copy = std::get_if<call::Copy>(&command)) {
    log_.operations.emplace_back(transfer_of(*copy));
  } else if (const auto* fill = std::get_if<call::Fill>(&command)) {
    log_.operations.emplace_back(Transfer{global_base_of(fill->address), 0, fill->width * fill->height});
  }
}

void LineCounter::on_mirror_copy(const call::Copy& copy) {
  log();
  log_.operations.emplace_back(transfer_of(copy));
}

void LineCounter::on_launch(const Launch& launch) {
  launch_ = tally_.launch = &launch;
  conditions_ = &log_.conditions[launch.program.name];
  // Overloads of a kernel share its name.
  conditions_->resize(std::max(conditions_->size(), launch.program.steps.size()));
}

void LineCounter::on_access(const Access& access) {
  if (!access.counted || is_grid_workspace(*access.region)) return;
  Site& site = tally_.at(access.step != 0 ? access.step : launch_->action_step, access.line);
  costs_.count(access, site.counters);
  const Region& region = *access.region;
  std::vector<ArrayKey>& arrays = access.writes ? site.written : site.read;
  if (std::ranges::find(arrays, region.base, &ArrayKey::base) == arrays.end()) [[unlikely]]
    arrays.push_back({region.base, region.size, region.space == ptx::Space::shared});
}

void LineCounter::on_repeats(const Access& read, u64 count) {
  if (!read.counted) return;
  // The tally may have been replaced since the read was shown, so one repeat notes its array again.
  on_access(read);
  costs_.count_shared(read, tally_.at(read.step, read.line).counters.shared_loads, count - 1);
}

void LineCounter::on_shuffle(Mask lanes, int line) {
  tally_.at(launch_->action_step, line).counters.shuffles += std::popcount(lanes);
}

void LineCounter::on_condition(u32 step, Mask holds, Mask lanes) {
  Outcomes& outcomes = (*conditions_)[step];
  outcomes = {outcomes.held || holds != 0, outcomes.failed || holds != lanes};
}

}  // namespace gridmark::sim
