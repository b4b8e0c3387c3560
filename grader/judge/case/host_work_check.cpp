#include "judge/case/host_work_check.h"

#include <algorithm>

#include "judge/case/host_dependence.h"
#include "judge/case/host_order.h"
#include "judge/case/host_reads.h"

namespace gridmark {
namespace {

constexpr std::ptrdiff_t kSmallestPattern = 1024, kLongestPeriod = 8;

Finding computed_on_host() {
  return {.kind = FindingKind::forbidden,
          .subject = "host",
          .message = "the result, or part of it, is computed on the host",
          .help =
              "do all of the work in kernels, the edges too; the host chooses what to launch, and may read back a "
              "count or a flag for that"};
}

Finding made_by_copy(bool is_large) {
  const std::string what = "a memory copy gives the whole result, and no kernel does";
  return {.kind = FindingKind::forbidden,
          .subject = "copy",
          .message = is_large ? "at this size " + what : what,
          .help = is_large ? "move each element in a kernel, at every size"
                           : "this lab is about indexing: move each element in a kernel"};
}

class HostWorkCheck {
 public:
  HostWorkCheck(CaseRunner& runner, CaseArrays& arrays, const Problem& problem, bool is_large)
      : runner_(runner), recording_(runner.recording), arrays_(arrays), problem_(problem), is_large_(is_large) {}

  std::optional<Finding> run() {
    if (recording_.feeds_back() && uses_bulk_data()) return computed_on_host();
    if (has_no_inputs() && uploads_a_pattern() && kernels_are_idle()) return computed_on_host();
    if (problem_.function.work == Work::copying && recording_.has_copies() && kernels_are_idle() &&
        !replays_right({.copies = false}))
      return made_by_copy(is_large_);
    return std::nullopt;
  }

 private:
  /// Whether the host is proved to compute from, or to reorder, data that it reads in bulk.
  bool uses_bulk_data() {
    reads_ = host_reads(recording_, problem_, arrays_.arguments());
    if (reads_.in_bulk.empty()) return false;
    const Recording plain = runner_.rerun_host(problem_, arrays_, {}), altered = rerun_altered(std::nullopt);
    if (const Dependence first = dependence_of(plain, altered, plain); !first.any()) return false;
    const Recording plain_again = runner_.rerun_host(problem_, arrays_, {});
    const Dependence dependence = dependence_of(plain, altered, plain_again);
    const bool has_host_arrays = std::ranges::any_of(problem_.arguments, [](const Argument& argument) {
      return argument.is_on_host() && argument.memory != Memory::returned;
    });
    if (!dependence.any() || (!has_host_arrays && !reads_.has_ordinary && replays_right_on_others())) return false;
    runner_.facts.needs_host = !has_host_arrays;

    const Work work = problem_.function.work;
    if (dependence.steers && work == Work::arithmetic && !recording_.has_launches()) return true;
    if (work != Work::arithmetic && dependence.moves &&
        host_reorders(recording_, bytes_of(problem_.function.first_result().type)))
      return true;
    if (dependence.computes.empty()) return false;
    const auto is_result = [&](std::size_t step) { return uploads_result(plain.steps()[step].command); };
    if ((reads_.has_input_from_device && std::ranges::any_of(dependence.computes, is_result)) || kernels_are_idle())
      return true;
    // A value that comes from a few elements, such as the last of a scan, is ordinary. It depends on few of the parts.
    std::set<std::size_t> from_every_part = dependence.computes;
    for (unsigned part = 0; part < kDataParts && !from_every_part.empty(); ++part) {
      const Dependence on_part = dependence_of(plain, rerun_altered(part), plain_again);
      std::erase_if(from_every_part, [&](std::size_t step) { return !on_part.computes.contains(step); });
    }
    return !from_every_part.empty();
  }

  Recording rerun_altered(std::optional<unsigned> part) {
    return runner_.rerun_host(problem_, arrays_, [&](std::size_t step, std::span<std::byte> answer) {
      if (const auto read = reads_.in_bulk.find(step); read != reads_.in_bulk.end())
        alter(answer, step, read->second, part);
    });
  }

  bool uploads_result(const Command& command) const {
    if (!is_upload(command)) return false;
    const std::optional<std::size_t> index = argument_at(std::get<call::Copy>(command).to.address, arrays_.arguments());
    return index && problem_.arguments[*index].is_result();
  }

  bool has_no_inputs() const {
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      if (problem_.arguments[i].is_filled() && !is_table(problem_, i)) return false;
    }
    return true;
  }

  /// Whether the host sends more than a few values, or one value many times.
  bool uploads_a_pattern() const {
    return std::ranges::any_of(recording_.steps(), [](const Recording::Step& step) {
      return is_upload(step.command) && std::ssize(step.data) >= kSmallestPattern &&
             !std::equal(step.data.begin() + kLongestPeriod, step.data.end(), step.data.begin());
    });
  }

  /// Whether the host would read the same and the results would be right if no kernel ran.
  bool kernels_are_idle() { return replays_right({.launches = false}); }

  bool replays_right(ReplayOptions options) {
    runner_.device().rewind();
    arrays_.load();
    bool downloads_match = false;
    return replay(options, downloads_match) && downloads_match;
  }

  /// If so, nothing that the host sent needed what it had read.
  bool replays_right_on_others() {
    runner_.device().rewind();
    bool downloads_match = false;
    return arrays_.load_others() && replay({}, downloads_match);
  }

  bool replay(ReplayOptions options, bool& downloads_match) {
    try {
      downloads_match = recording_.replay(runner_.device(), options);
    } catch (const Stopped&) {
      if (is_large_) throw;
      return false;
    }
    runner_.device().synchronize();
    return !has_kind(arrays_.compare(), FindingKind::wrong_result);
  }

  CaseRunner& runner_;
  const Recording& recording_;
  CaseArrays& arrays_;
  const Problem& problem_;
  bool is_large_;
  HostReads reads_;
};

}  // namespace

void check_host_work(CaseRunner& runner, CaseArrays& arrays, const Problem& problem, bool is_large) {
  RunFacts& facts = runner.facts;
  const Recording& recording = runner.recording;
  if (!facts.is_right() || facts.trivial || problem.function.host_share >= 1) return;
  facts.through_host = recording.feeds_back();
  if (recording.complete()) {
    if (std::optional<Finding> finding = HostWorkCheck(runner, arrays, problem, is_large).run())
      facts.replays.push_back(std::move(*finding));
  } else if (recording.feeds_back() && !is_large) {
    facts.stop = unsupported_finding("code that copies too much to and from the host to tell who does the work");
  }
}

}  // namespace gridmark
