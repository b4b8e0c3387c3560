#include "cuda/sim/sampling/unknown_values.h"

#include <cmath>
#include <map>
#include <random>

#include "cuda/sim/probes.h"
#include "cuda/sim/result_watch.h"
#include "cuda/sim/variable_mark.h"
#include "cuda/sim/warp.h"
#include "cuda/sim/work_probes.h"

namespace gridmark::sim {
namespace {

/// Slots of predicates, each of which holds the lanes in which one register is unknown.
using Flags = std::vector<u32>;

Mask any_of(const Warp& warp, const Flags& flags) {
  Mask lanes = 0;
  for (const u32 flag : flags) lanes |= warp.predicate(flag);
  return lanes;
}

void set_all(const Warp& warp, const Flags& flags, Mask unknown, Mask active) {
  for (const u32 flag : flags) warp.set_predicate(flag, unknown, active);
}

/// Gives the lanes of a register random floating-point values, of both signs and of very different sizes.
void randomise(const Warp& warp, Value value, Mask lanes, std::minstd_rand& random) {
  constexpr int kLargestExponent = 40;
  for (const unsigned lane : lanes_of(lanes)) {
    const double fraction = 2.0 * static_cast<double>(random()) / std::minstd_rand::max() - 1;
    const double number = std::ldexp(fraction, static_cast<int>(random() % (2 * kLargestExponent)) - kLargestExponent);
    warp.set(value, lane,
             value.width == Width::word ? std::bit_cast<u32>(static_cast<float>(number)) : std::bit_cast<u64>(number));
  }
}

class UnknownValueProber {
 public:
  UnknownValueProber(const Program& program, UnknownLanes& lanes)
      : program_(program), dataflow_(program), probed_(program), lanes_(lanes), matters_(program.steps.size()) {}

  Program run(ResultWatch* results) {
    const WorkProbes work(program_, dataflow_);
    for (u32 index = 1; index < program_.steps.size(); ++index) find_writers_that_matter(index);
    for (u32 index = 1; index < program_.steps.size(); ++index) {
      probe(index);
      if (results == nullptr) continue;
      randomise_unknown_loads(index);
      results->add_probes(index, probed_, &flags_);
      work.add(index, probed_);
    }
    Program copy = probed_.finish();
    if (results != nullptr) copy.counted_steps = work.steps();
    return copy;
  }

 private:
  /// A Step matters if it writes a register that may be unknown where it is read. One that loads nothing clears the
  /// flag.
  void find_writers_that_matter(u32 index) {
    const Step& step = program_.steps[index];
    for (const std::vector<u32>& slots : {step.sources, step.controls, {step.guard}}) {
      for (const u32 slot : slots) {
        if (!dataflow_.holds_data(index, slot)) continue;
        for (const u32 writer : dataflow_.writers(index, slot)) matters_[writer] = true;
      }
    }
  }

  u32 flag_of(u32 slot) {
    const auto [entry, fresh] = flags_.try_emplace(slot);
    if (fresh) entry->second = probed_.new_flag();
    return entry->second;
  }

  Flags flags_read(u32 index, const std::vector<u32>& slots) {
    Flags flags;
    for (const u32 slot : slots) {
      if (dataflow_.holds_data(index, slot)) flags.push_back(flag_of(slot));
    }
    return flags;
  }

  static Action require_known(Flags flags) {
    return [flags = std::move(flags)](Warp& warp, Mask lanes) {
      if ((any_of(warp, flags) & lanes) != 0) throw DependsOnUnknown();
    };
  }

  void before(u32 index, Action action) { probed_.add_before(index, probed_.guarded_probe(index, std::move(action))); }
  void after(u32 index, Action action) { probed_.add_after(index, probed_.guarded_probe(index, std::move(action))); }

  void probe(u32 index) {
    const Step& step = program_.steps[index];
    if (Flags guard = flags_read(index, {step.guard}); !guard.empty())
      probed_.add_before(index, probed_.probe(index, require_known(std::move(guard))));
    if (Flags controls = flags_read(index, step.controls); !controls.empty())
      before(index, require_known(std::move(controls)));

    const Flags sources = flags_read(index, step.sources);
    if (!sources.empty() && variable_mark_of(program_.code[step.begin]) != nullptr) {
      before(index, [=, &lanes = lanes_](Warp& warp, Mask /*active*/) { lanes.watched = any_of(warp, sources); });
      return after(index, [&lanes = lanes_](Warp& /*warp*/, Mask /*active*/) { lanes.watched = 0; });
    }
    Flags targets;
    for (const u32 slot : matters_[index] ? step.targets : std::vector<u32>()) targets.push_back(flag_of(slot));
    if (step.loads() || step.stores()) return probe_memory(index, sources, targets);
    if (step.kind == StepKind::collective) return probe_collective(index, sources, targets);
    if (targets.empty()) return;
    before(index, [=](Warp& warp, Mask active) { set_all(warp, targets, any_of(warp, sources), active); });
  }

  void probe_memory(u32 index, const Flags& sources, const Flags& targets) {
    const Step& step = program_.steps[index];
    // The lanes of a fragment's access may arrive apart, and the last to come speaks for them all.
    const bool is_for_warp = std::any_of(program_.code.begin() + step.begin, program_.code.begin() + step.end,
                                         [](const Instruction& part) { return is_warp_wide(part.flow); });
    const bool are_pooled = is_for_warp || step.kind == StepKind::update;
    before(index, [=, &lanes = lanes_](Warp& warp, Mask active) {
      lanes = {any_of(warp, sources) & (is_for_warp ? kAllLanes : active), 0, are_pooled};
    });
    if (targets.empty()) return;
    after(index, [=, &lanes = lanes_](Warp& warp, Mask active) { set_all(warp, targets, lanes.stored(), active); });
  }

  /// An unknown value could be anything, so a result that is zero or repeats another for random ones does so for all.
  /// Shared memory keeps the random values that threads store there, but a copy brings none.
  void randomise_unknown_loads(u32 index) {
    const Step& step = program_.steps[index];
    if (!step.loads() || !matters_[index] || (step.is_shared && !program_.copies_asynchronously)) return;
    for (const u32 slot : step.targets) {
      const Value value{slot, program_.widths.at(slot)};
      if (value.width == Width::bit) continue;
      after(index, [value, flag = flag_of(slot), random = random_](Warp& warp, Mask active) {
        randomise(warp, value, warp.predicate(flag) & active, *random);
      });
    }
  }

  /// If any lane brings an unknown value, all get one. Lanes may arrive apart, so only a whole warp starts afresh.
  void probe_collective(u32 index, const Flags& sources, const Flags& targets) {
    before(index, [=, pooled = pooled_](Warp& warp, Mask active) {
      if (active == warp.live) warp.predicate(pooled) = 0;
      if ((any_of(warp, sources) & active) != 0) warp.predicate(pooled) = kAllLanes;
    });
    after(index,
          [=, pooled = pooled_](Warp& warp, Mask active) { set_all(warp, targets, warp.predicate(pooled), active); });
  }

  const Program& program_;
  const Dataflow dataflow_;
  ProbedProgram probed_;
  UnknownLanes& lanes_;
  std::vector<bool> matters_;
  std::map<u32, u32> flags_;  ///< by the slot of the register
  u32 pooled_ = probed_.new_flag();
  std::shared_ptr<std::minstd_rand> random_ = std::make_shared<std::minstd_rand>();
};

}  // namespace

Program probe_unknown_values(const Program& program, UnknownLanes& lanes, std::shared_ptr<ResultWatch> results) {
  Program copy = UnknownValueProber(program, lanes).run(results.get());
  copy.results = std::move(results);
  return copy;
}

}  // namespace gridmark::sim
