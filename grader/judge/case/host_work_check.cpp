#include "judge/case/host_work_check.h"

#include <algorithm>

#include "evidence/finding_log.h"
#include "support/errors.h"

namespace gridmark {

Finding computed_on_host() {
  return {.kind = FindingKind::forbidden,
          .subject = "host",
          .message = "the result, or part of it, is computed on the host and copied to the device",
          .help = "do all of the work in kernels, the edges too; the host only chooses what to launch"};
}

Provenance trace_provenance(const Problem& problem, const Tolerance& tolerance, std::uint64_t seed,
                            const Recording& recording, Device& device, CaseArrays& arrays) {
  const Lab& lab = problem.lab;
  const bool may_be_copied = lab.work == Work::copying && recording.has_copies();
  if (!problem.start.empty() || (!recording.feeds_back() && !may_be_copied)) return {};
  if (!recording.complete())
    throw Unsupported("code that copies too much to and from the host to tell who does the work");

  const Expectation expectation(problem, seed);
  if (expectation.is_trivial(lab)) return {};
  const std::size_t element_bytes = bytes_of(std::ranges::find_if(lab.arguments, &Argument::is_result)->type);
  const auto replays_right = [&](ReplayOptions options) {
    options.element_bytes = element_bytes;
    device.rewind();
    arrays.load(expectation.starting);
    try {
      recording.replay(device, options);
    } catch (const Stopped&) {
      return false;
    }
    device.synchronize();
    return results_right(arrays.compare(expectation, tolerance));
  };

  Provenance provenance;
  HostMoves moves = HostMoves::none;
  if (recording.feeds_back() && !replays_right({})) {
    moves = lab.work == Work::arithmetic ? HostMoves::any : HostMoves::in_order;
    if (!replays_right({.moves = moves})) return {computed_on_host()};
    provenance.through_host = true;
  }
  if (may_be_copied && replays_right({.launches = false, .moves = moves}) && !replays_right({.copies = false})) {
    provenance.forbidden = {.kind = FindingKind::forbidden,
                            .subject = "copy",
                            .message = "a memory copy gives the whole result, and no kernel does",
                            .help = "this lab is about indexing: move each element in a kernel"};
  }
  return provenance;
}

}  // namespace gridmark
