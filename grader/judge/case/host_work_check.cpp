#include "judge/case/host_work_check.h"

#include <algorithm>

namespace gridmark {
namespace {

Finding computed_on_host() {
  return {.kind = FindingKind::forbidden,
          .subject = "host",
          .message = "the result, or part of it, is computed on the host and copied to the device",
          .help = "do all of the work in kernels, the edges too; the host only chooses what to launch"};
}

Finding made_by_copy(bool is_large) {
  const std::string what = "a memory copy gives the whole result, and no kernel does";
  return {.kind = FindingKind::forbidden,
          .subject = "copy",
          .message = is_large ? "at this size " + what : what,
          .help = is_large ? "move each element in a kernel, at every size"
                           : "this lab is about indexing: move each element in a kernel"};
}

}  // namespace

void check_host_work(CaseRunner& runner, CaseArrays& arrays, const Problem& problem, const HostTraffic* traffic) {
  RunFacts& facts = runner.facts;
  const Recording& recording = runner.recording;
  const Lab& lab = problem.lab;
  const bool is_large = traffic != nullptr;
  const bool may_be_copied = lab.work == Work::copying && recording.has_copies();
  // A case with fixed starting values has no other inputs to replay on.
  if (!facts.is_right() || facts.trivial || !problem.start.empty() || (!recording.feeds_back() && !may_be_copied))
    return;
  if (!recording.complete() && !is_large) {
    facts.stop = unsupported_finding("code that copies too much to and from the host to tell who does the work");
    return;
  }

  const auto replays_right = [&](ReplayOptions options) {
    if (!recording.complete()) return false;
    options.element_bytes = bytes_of(std::ranges::find_if(lab.arguments, &Argument::is_result)->type);
    runner.device().rewind();
    arrays.load();
    try {
      recording.replay(runner.device(), options);
    } catch (const Stopped&) {
      if (is_large) throw;
      return false;
    }
    runner.device().synchronize();
    return !has_kind(arrays.compare(), FindingKind::wrong_result);
  };

  HostMoves moves = HostMoves::none;
  if (recording.feeds_back() && !replays_right({})) {
    moves = lab.work == Work::arithmetic ? HostMoves::any : HostMoves::in_order;
    if (is_large ? traffic->computes() : !replays_right({.moves = moves}))
      return facts.replays.push_back(computed_on_host());
    facts.through_host = true;
    if (is_large) return;
  }
  if (may_be_copied && replays_right({.launches = false, .moves = moves}) && !replays_right({.copies = false}))
    facts.replays.push_back(made_by_copy(is_large));
}

}  // namespace gridmark
