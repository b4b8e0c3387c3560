#include "judge/case/host_work_check.h"

#include <algorithm>

#include "judge/case/host_dependence.h"
#include "judge/case/host_order.h"
#include "judge/case/host_reads.h"
#include "judge/case/host_uploads.h"

namespace gridmark {
namespace {

/// Values that the host sends count as its work from this many bytes on.
constexpr std::size_t kFewestMadeBytes = 4 * kFewBytes;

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
    if (has_no_inputs() && uploads_the_result()) return computed_on_host();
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
    const bool is_arithmetic = problem_.function.work == Work::arithmetic;
    if (is_arithmetic && !recording_.has_launches() && made_uploads(recording_).size() >= kFewestMadeBytes) return true;
    const Recording plain = runner_.rerun_host(problem_, arrays_, {}), altered = rerun_altered(std::nullopt);
    Dependence dependence = dependence_of(plain, altered, plain);
    if (!dependence.any()) return false;
    // What changes from run to run by itself can only look like a computed value.
    Recording plain_again;
    if (!dependence.computes.empty()) {
      plain_again = runner_.rerun_host(problem_, arrays_, {});
      dependence = dependence_of(plain, altered, plain_again);
    }
    const bool has_host_arrays = std::ranges::any_of(problem_.arguments, [](const Argument& argument) {
      return argument.is_on_host() && argument.memory != Memory::returned;
    });
    if (!dependence.any() || (!has_host_arrays && !reads_.has_ordinary && replays_right_on_others())) return false;
    runner_.facts.needs_host = !has_host_arrays;

    if (!is_arithmetic && dependence.moves &&
        host_reorders(recording_, bytes_of(problem_.function.first_result().type)))
      return true;
    const bool makes_values = !dependence.computes.empty() ||
                              (is_arithmetic && !is_large_ && made_uploads(recording_).size() >= kFewestMadeBytes);
    if (makes_values && kernels_are_idle()) return true;
    std::erase_if(dependence.computes, [&](std::size_t step) { return is_conversion(plain, step); });
    const auto is_result = [&](std::size_t step) { return uploads_result(plain.steps()[step].command); };
    return (reads_.has_input_from_device && std::ranges::any_of(dependence.computes, is_result)) ||
           depends_on_all_data(dependence.computes, plain, plain_again);
  }

  /// Whether one of these steps sends a value that changes with every part of the data. One that comes from a few
  /// elements, such as the last of a scan, does not. Nor does the error code of a host that checks the results, since
  /// that is the same whichever part is altered.
  bool depends_on_all_data(std::set<std::size_t> steps, const Recording& plain, const Recording& plain_again) {
    std::optional<Recording> first;
    std::set<std::size_t> varied;
    for (unsigned part = 0; part < kDataParts && !steps.empty(); ++part) {
      Recording altered = rerun_altered(part);
      const Dependence on_part = dependence_of(plain, altered, plain_again);
      std::erase_if(steps, [&](std::size_t step) { return !on_part.computes.contains(step); });
      for (const std::size_t step : steps) {
        if (first && first->steps()[step].data != altered.steps()[step].data) varied.insert(step);
      }
      if (!first) first = std::move(altered);
    }
    return std::ranges::any_of(steps, [&](std::size_t step) { return varied.contains(step); });
  }

  /// The parts leave out the inputs' structure, which the host may use to plan its launches.
  Recording rerun_altered(std::optional<unsigned> part) {
    const std::set<std::size_t> structure = structure_of(problem_);
    return runner_.rerun_host(problem_, arrays_, [&](std::size_t step, std::span<std::byte> answer) {
      const auto read = reads_.in_bulk.find(step);
      if (read == reads_.in_bulk.end()) return;
      const std::optional<std::size_t> argument = read->second;
      const Content content =
          argument ? Content{problem_.arguments[*argument].type, structure.contains(*argument)} : Content{};
      if (!part || !content.is_structure) alter(answer, step, content, part);
    });
  }

  /// A result of one element does not count, since it may be a count that an element of the input adds to.
  bool uploads_result(const Command& command) const {
    if (!is_upload(command)) return false;
    const std::optional<std::size_t> index = argument_at(std::get<call::Copy>(command).to.address, arrays_.arguments());
    return index && problem_.arguments[*index].is_result() && problem_.elements(*index) > 1;
  }

  bool has_no_inputs() const {
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      if (problem_.arguments[i].is_filled() && !is_table(problem_, i)) return false;
    }
    return true;
  }

  /// Whether the host's own values are a result as they are, or no kernel is needed to make it of them.
  bool uploads_the_result() {
    const std::vector<std::byte> made = made_uploads(recording_);
    if (made.size() < kFewestMadeBytes) return false;
    for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
      const Argument& array = problem_.arguments[i];
      if (!array.is_result() || array.is_on_host() || problem_.bytes(i) != made.size()) continue;
      std::vector<std::byte> result(made.size());
      runner_.device().download(result, arrays_.arguments()[i].base);
      if (result == made) return true;
    }
    return kernels_are_idle();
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
  // These checks take equal values for copies, which holds only for random ones.
  if (problem.input_style != InputStyle::random) return;
  facts.through_host = recording.feeds_back();
  if (recording.complete()) {
    if (std::optional<Finding> finding = HostWorkCheck(runner, arrays, problem, is_large).run())
      facts.replays.push_back(std::move(*finding));
  } else if (!is_large && (recording.feeds_back() || problem.function.work == Work::copying)) {
    facts.stop = unsupported_finding("code that copies too much to and from the host to tell who does the work");
  }
}

}  // namespace gridmark
