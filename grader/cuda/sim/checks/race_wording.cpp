#include "cuda/sim/checks/race_wording.h"

#include <fmt/format.h>

#include "cuda/server/locator.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

const char* verb_of(Stamp access) {
  return access.writes() ? "writes" : access.role() == Role::texture ? "fetches" : "reads";
}

const char* help_within_block(const Race& race) {
  if (race.now.stamp.writes() && race.earlier.stamp.writes())
    return "two threads store to one element: if they are meant to, combine their values with an atomic; if not, see "
           "why their indexes are the same";
  if (!race.in_shared_memory && race.now.line == race.earlier.line) {
    return "if several threads add to one element, use atomicAdd; otherwise write to a second buffer, since a thread "
           "must not overwrite what others still read";
  }
  if (!race.in_shared_memory) {
    return "a thread must not overwrite what others still read: write to a second buffer, or split the step into two "
           "launches";
  }
  const auto [upper, lower] = std::minmax(race.now.line, race.earlier.line);
  if (upper == lower) {
    return "one thread stores what another still has to read: a __syncthreads() belongs between the rounds of the "
           "loop, or between the read and the store; if threads add to one element, use atomicAdd";
  }
  if (upper < race.barrier_line && race.barrier_line < lower) {
    if (race.may_be_asynchronous) {
      return "an asynchronous copy writes until its thread has waited for it: the wait belongs before the barrier, and "
             "no new copy may start while others still read";
    }
    // Only a later round can bring a thread back to the upper line.
    return "a fast thread goes round the loop and fills the tile again while others still read it: each round needs a "
           "second __syncthreads(), after the reads";
  }
  return "all threads must have finished with the upper line before any starts on the lower: a __syncthreads() belongs "
         "between them";
}

Wording explain_fence(MissingFence missing, bool across_blocks) {
  const std::string line = on_line(missing.line);
  const char* const fence = across_blocks ? "__threadfence()" : "__threadfence_block()";
  switch (missing.lack) {
    case Lack::release_fence:
      return {fmt::format("and no fence comes between that and the signal{}", line),
              fmt::format("an atomic or a volatile flag can be seen before what its thread did earlier: put {} after "
                          "the work and before the signal",
                          fence)};
    case Lack::acquire_fence:
      return {fmt::format("and no fence follows the read of the signal{}", line),
              fmt::format("a thread that has seen a flag or taken a lock can still read stale values: put {} after "
                          "the wait and before the work",
                          fence)};
    default:
      return {fmt::format("and the fence{} reaches only its own block", line),
              "to order accesses for other blocks, use __threadfence() or cuda::thread_scope_device"};
  }
}

Wording explain_race(const Race& race, const HappensBefore& order) {
  const Stamp earlier = race.earlier.stamp, now = race.now.stamp;
  const Relation relation = order.relation(earlier, now);
  if (relation == Relation::other_stream)
    return {"on streams that nothing orders", "put both on one stream, or make one wait with cudaStreamWaitEvent"};
  if (earlier.role() == Role::texture || now.role() == Role::texture)
    return {"in the same launch",
            "a texture must not change while a kernel reads it: read one buffer and write another"};
  if (race.is_non_coherent) {
    return {"in the same launch, though the read goes through the read-only cache",
            "__ldg and const __restrict__ promise that the launch does not write what they read: use a plain pointer "
            "and a plain read, or write to another array"};
  }
  if (!needs_order(earlier.access_class(), now.access_class())) {
    return {"and an atomic with block scope is atomic only within its block",
            "where blocks share an element, use the atomic without _block, or cuda::thread_scope_device"};
  }
  if (const MissingFence missing = order.missing_fence(earlier, now); missing.lack != Lack::unknown)
    return explain_fence(missing, relation == Relation::other_block);
  if (relation == Relation::other_block && order.is_cooperative()) {
    return {"with no grid.sync() between them",
            "__syncthreads() orders only one block: put a grid.sync() between the two, and in a loop another before "
            "the next round"};
  }
  if (relation == Relation::other_block && earlier.writes() && now.writes()) {
    return {"and nothing orders two blocks",
            "two blocks store to one element: if they are meant to, combine their values with atomicAdd, and clear it "
            "before the launch; if not, see why their indexes are the same"};
  }
  if (relation == Relation::other_block) {
    return {
        "and nothing orders two blocks",
        "only the end of a launch orders blocks: let one block do all the reading and writing of an element, or "
        "write to a second buffer; where all blocks add to one element, use atomicAdd, and clear it before the launch"};
  }
  if (relation == Relation::same_block) return {"with no barrier between them", help_within_block(race)};
  const bool relies_on_lockstep = is_volatile(earlier.role()) && earlier.writes() != now.writes();
  return {"in one warp, whose lanes need not run in step",
          relies_on_lockstep ? "volatile does not keep lanes in step: put a __syncwarp() between each read and the "
                               "store that follows it, and another after the store, or use __shfl_down_sync"
                             : help_within_block(race)};
}

}  // namespace

Wording describe_race(const Race& race, const HappensBefore& order) {
  const Stamp earlier = race.earlier.stamp, now = race.now.stamp;
  Wording wording = explain_race(race, order);
  wording.message =
      fmt::format("{} {} {}{}, which {} {}{}, {}{}", order.describe(now), verb_of(now), race.element,
                  on_line(race.now.line), order.describe(earlier), verb_of(earlier), on_line(race.earlier.line),
                  wording.message, race.is_harmless ? "; the value is the same either way" : "");
  if (race.is_allowed) {
    wording.help =
        "this race is allowed here, and is shown only because the result is wrong; it is the cause only if "
        "the order of the two accesses can change the result";
  }
  // The label on the upper line says "one thread", so that the two labels read in order.
  const bool first = race.now.line <= race.earlier.line;
  const char* const second = race.is_non_coherent ? "the same launch" : "another";
  wording.label = fmt::format("{} {} it", first ? "one thread" : second, verb_of(now));
  wording.other_label = fmt::format("{} {} it", first ? second : "one thread", verb_of(earlier));
  return wording;
}

}  // namespace gridmark::sim
