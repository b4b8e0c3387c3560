// Takes one submission through the build, the simulator and the GPU, and returns the evidence.
#pragma once

#include <functional>
#include <future>

#include "cuda/compile/variant_build.h"
#include "judge/submission/backends.h"

namespace gridmark {

/// Called with what is being done, and how many of its steps are done. It may be called from several threads.
using Progress = std::function<void(std::string_view activity, std::size_t done, std::size_t total)>;

enum class JudgeScope : std::uint8_t {
  everything,
  visible,  ///< the visible cases, in the simulator
  trial,    ///< the same, but only as far as the first error
};

struct JudgeOptions {
  int threads = 1;
  /// Stored evidence. A run in it that was made under the same conditions is reused.
  const Evidence* stored = nullptr;
  Progress progress = [](std::string_view, std::size_t, std::size_t) {};
  /// A digest of this gridmark's program. Stored evidence is reused only by the program that made it.
  std::string engine;
  /// Why a failure to build may not be the student's doing. If it is set, a file that does not build is unjudged.
  std::string build_doubt;
  JudgeScope scope = JudgeScope::everything;
  bool probes_inputs = true;  ///< to explain a wrong result, which takes up to a hundred more runs
};

/// Judges submissions to one lab under one rubric. Threads may share it.
class Judge {
 public:
  /// Starts to build the oracle and, for a GPU, the reference and the baseline.
  Judge(Backends& backends, Lab lab, Rubric rubric);

  const Lab lab;
  const Rubric rubric;

  /// Throws only SetupError. Any other exception is recorded in the evidence, as an internal error.
  Evidence gather_evidence(const Source& source, const JudgeOptions& options = {}) const;
  /// Counts what the case would ask of a card with this many multiprocessors. If that cannot be done, as for a source
  /// that does not build, the profile says why.
  WorkloadProfile profile(const Source& source, const Case& c, int multiprocessors) const;
  /// Times the case on this machine's GPU, with or without a reference. The source must build.
  CaseRun time_on_gpu(const Source& source, Case c) const;
  /// The evidence for a submission that fails before it is built.
  Evidence refuse(const Finding& why) const;
  /// The evidence for a submission that cannot be judged, for a reason that is not the student's doing.
  Evidence give_up(const std::string& why) const;
  /// Whether a GPU's results on this large case can be judged, by the reference or by samples of the oracle.
  bool can_judge_large(const Case& c) const;
  /// The large cases that a GPU runs here although there is no reference.
  std::set<std::string> sampled_cases() const;

  // These try out edits of a submission, and are in trials.cpp.
  struct Variants {
    std::size_t count = 0;
    std::optional<VariantBuild> built;  ///< nothing if they cannot be screened
    EncodedAssignment assignment;
  };
  /// `screens` are small cases of one function.
  Variants build_variants(const std::vector<Source>& sources, const std::vector<Case>& screens) const;
  /// The first variant, from number `first` on, that the screening does not show to be wrong; else their count.
  std::size_t first_unrefuted(const Variants& variants, std::size_t first) const;
  bool passes_visible_cases(const Source& source) const;

 private:
  class CaseSchedule;  ///< carries out `gather_evidence`; see case_schedule.cpp

  Evidence blank_evidence() const;
  BuildResult build(const Source& source, int architecture) const;
  /// Builds for the rubric's architecture, or for the card's if that is older, and assembles the build for the card.
  BuildResult build_for_card(const Source& source) const;
  std::optional<Build> build_solution(Solution which) const;

  Backends& backends_;
  EntryPoint entry_;
  std::string lab_digest_, solutions_digest_;
  std::shared_future<fs::path> oracle_;
  std::shared_future<std::optional<Build>> reference_, baseline_;
};

}  // namespace gridmark
