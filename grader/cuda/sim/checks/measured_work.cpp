#include "cuda/sim/checks/measured_work.h"

#include "cuda/sim/checks/element_sizes.h"
#include "cuda/sim/checks/useful_work.h"

namespace gridmark::sim {
namespace {

void add_at(Site& site, const Counters& more, LineCounters& lines) {
  site.counters += more;
  lines[site.line] += more;
}

void count_elements(Tally& tally, const ElementSizes& sizes, LineCounters& lines) {
  const Program& program = tally.launch->program;
  for (const Site& site : tally.sites()) {
    const u64 read = sizes.of(program, site.step, site.read), written = sizes.of(program, site.step, site.written);
    const Counters& counted = site.counters;
    add_at(tally.at(site.step, site.line),
           {.loaded_elements = counted.global_loads.bytes / read,
            .fetched_elements = counted.texture_bytes / read,
            .stored_elements = counted.global_stores.bytes / written,
            .shared_loaded_elements = counted.shared_loads.bytes / read,
            .library_elements = program.is_library ? counted.global_loads.bytes / read : 0},
           lines);
  }
}

void count_arithmetic(Tally& tally, LineCounters& lines) {
  const Program& program = tally.launch->program;
  for (const CountedStep& counted : program.counted_steps) {
    const Site* probed = tally.find(counted.probed);
    if (probed == nullptr) continue;
    const u64 threads = probed->threads;
    const Step& step = program.steps[counted.step];
    add_at(tally.at(counted.step, program.code[step.begin].line),
           {.constant_elements = threads * counted.constants,
            .multiply_adds = threads * counted.multiply_adds,
            .tensor_multiply_adds = threads * step.work.tensor_multiplications},
           lines);
  }
}

/// The copies between the host and the device, among the launches and copies that `counts`.
Counters host_copies(const WorkLog& log, const std::function<bool(std::size_t)>& counts) {
  const std::set<std::size_t> overlapping = log.streams.copies_beside(counts);
  Counters copies;
  for (std::size_t i = 0; i < log.operations.size(); ++i) {
    const auto* transfer = std::get_if<Transfer>(&log.operations[i]);
    if (transfer == nullptr || !transfer->involves_host || !counts(i)) continue;
    copies.host_copy_bytes += transfer->bytes;
    copies.overlapped_bytes += overlapping.contains(i) ? transfer->bytes : 0;
  }
  return copies;
}

/// Nothing shows which of two copies the host goes on to use. So the bytes beyond one copy of each input and each
/// result are taken to be needless, and to be among those that overlap.
Counters without_needless(Counters copies, const std::vector<GivenArray>& arrays) {
  u64 needed = 0;
  for (const GivenArray& array : arrays)
    needed += (array.is_input ? array.bytes : 0) + (array.is_result ? array.bytes : 0);
  const u64 needless =
      std::min(copies.host_copy_bytes - std::min(needed, copies.host_copy_bytes), copies.overlapped_bytes);
  copies.host_copy_bytes -= needless;
  copies.overlapped_bytes -= needless;
  return copies;
}

}  // namespace

MeasuredWork measure_work(WorkLog log, const std::vector<GivenArray>& arrays) {
  const ElementSizes sizes(log, arrays);
  for (LaunchWork& work : log.launches) {
    count_elements(work.tally, sizes, log.lines);
    count_arithmetic(work.tally, log.lines);
  }
  if (const Counters copies = host_copies(log, [](std::size_t) { return true; }); copies.host_copy_bytes > 0)
    log.lines[0] += copies;

  std::set<Address> results;
  for (const GivenArray& array : arrays) {
    if (array.is_result) results.insert(array.base);
  }
  UsefulWork useful = useful_work(log, std::move(results));
  const auto is_useful = [&](std::size_t operation) { return useful.operations.contains(operation); };
  useful.counters += without_needless(host_copies(log, is_useful), arrays);
  return {std::move(log.lines), useful.counters};
}

}  // namespace gridmark::sim
