#include "cuda/sim/checks/useful_work.h"

#include "cuda/sim/checks/sum_inputs.h"

namespace gridmark::sim {
namespace {

using LiveArrays = std::set<Address>;

/// Stands for local and constant memory, whose accesses are not logged.
constexpr Address kUnloggedMemory = 1;
/// An array counts as overwritten if this share of it is, since borders and padding often are not.
constexpr double kMostOfAnArray = 0.9;
/// Stores are taken to overwrite one another only if there are this many times as many as can be used.
constexpr double kTooManyStores = 1.25;

/// Whether a block can learn from an atomic how many others have run, as the last block of a reduction does.
bool takes_tickets(const Program& program) {
  return std::ranges::any_of(program.steps, [](const Step& step) {
    return step.kind == StepKind::update && !step.is_shared && !step.targets.empty();
  });
}

/// Whether a sample saw only one value in an array that is computed on the device. It may have been only cleared so
/// far, and then the sample's values say nothing of the launches that did not run.
bool saw_only_a_fill(const Tally& tally, const std::set<Address>& computed) {
  const Program& program = tally.launch->program;
  return tally.is_partial && std::ranges::any_of(tally.sites(), [&](const Site& site) {
           const Step& step = program.steps[site.step];
           const auto is_computed = [&](const ArrayKey& array) {
             return !array.is_shared && computed.contains(array.base);
           };
           const auto varied = [&](u32 slot) { return program.results->varied({site.step, slot}); };
           return step.kind == StepKind::load && std::ranges::any_of(site.read, is_computed) &&
                  std::ranges::none_of(step.targets, varied);
         });
}

/// The useful Steps of one launch, given the arrays that are live after it.
class UsefulSteps {
 public:
  UsefulSteps(const LaunchWork& work, const std::vector<Outcomes>& conditions, const std::set<Address>& computed,
              LiveArrays live_after)
      : live(std::move(live_after)),
        program_(work.tally.launch->program),
        dataflow_(program_),
        reached_(work.tally.launch->reached()),
        conditions_(conditions),
        may_run_anything_(work.tally.is_partial && takes_tickets(program_)),
        has_typical_values_(!may_run_anything_ && !saw_only_a_fill(work.tally, computed)),
        results_(has_typical_values_ ? program_.results.get() : nullptr),
        sites_(program_.steps.size()),
        must_run_(program_.steps.size()),
        is_useful_(program_.steps.size()),
        is_term_(program_.steps.size()) {
    for (const Site& site : work.tally.sites()) sites_[site.step] = &site;
    for (changed_ = true; changed_;) {
      changed_ = false;
      for (u32 index = program_.steps.size(); index-- > 1;) {
        if (!is_useful_[index] && (stores_to_live_array(index) || steers_useful_work(index))) mark(index);
      }
    }
  }

  LiveArrays live;  ///< after the launch, or because it reads them
  LiveArrays read;

  bool contains(u32 step) const { return is_useful_[step] || is_term_[step]; }

 private:
  bool stores_to_live_array(u32 index) const {
    if (!program_.steps[index].stores()) return false;
    if (sites_[index] == nullptr) return was_reached(index) ? live.contains(kUnloggedMemory) : may_run_anything_;
    return std::ranges::any_of(sites_[index]->written,
                               [&](const ArrayKey& array) { return live.contains(array.base); });
  }

  bool was_reached(u32 index) const { return reached_[program_.steps[index].begin]; }
  bool always_went_one_way(u32 index) const {
    return has_typical_values_ && conditions_[index].held != conditions_[index].failed;
  }

  /// Whether the Step is a branch on loaded values that went both ways, and decides whether a useful Step runs.
  bool steers_useful_work(u32 index) const {
    const Step& step = program_.steps[index];
    if (step.begin == step.end || !dataflow_.holds_data(index, step.guard) || always_went_one_way(index)) return false;
    const Instruction& branch = program_.code[step.end - 1];
    if (branch.flow != Flow::jump && branch.flow != Flow::exit) return false;
    u64 begin = step.end, end = branch.flow == Flow::jump ? branch.immediate : program_.code.size();
    if (end < begin) std::swap(begin, end);
    // A jump out of the skipped code leads over an `else`, out of a loop, or back to its start.
    for (u64 pc = step.end; pc < end; ++pc) {
      if (program_.code[pc].flow != Flow::jump) continue;
      begin = std::min(begin, program_.code[pc].immediate);
      end = std::max(end, program_.code[pc].immediate);
    }
    for (u32 other = 1; other < program_.steps.size(); ++other) {
      if (must_run_[other] && program_.steps[other].begin >= begin && program_.steps[other].begin < end) return true;
    }
    return false;
  }

  bool has_vanished(RegisterAt result) const { return results_ != nullptr && results_->vanished(result); }
  std::optional<RegisterAt> original_of(RegisterAt result) const {
    return results_ != nullptr ? results_->original_of(result) : std::nullopt;
  }

  void need(u32 reader, u32 slot) {
    for (const u32 writer : dataflow_.writers(reader, slot)) due_.push_back({writer, slot});
  }

  /// Needs the values that make a difference to what the Step does when it runs.
  void need_inputs(u32 index) {
    const Step& step = program_.steps[index];
    if (step.kind == StepKind::select && step.guard == kTrue.slot && always_went_one_way(index))
      return need(index, step.sources[conditions_[index].held ? 0 : 1]);
    if (is_sum_or_product(step)) {
      for (const RegisterAt source : inputs_of_sum(program_, dataflow_, results_, index)) {
        is_term_[source.step] = true;
        need(source.step, source.slot);
      }
      return;
    }
    for (const u32 slot : step.sources) need(index, slot);
    for (const u32 slot : step.controls) need(index, slot);
  }

  void note_all_stores_read() {
    for (const Site* site : sites_) {
      for (const ArrayKey& array : site != nullptr ? site->written : std::vector<ArrayKey>()) {
        live.insert(array.base);
        read.insert(array.base);
      }
    }
  }

  void note_reads(u32 index) {
    const Step& step = program_.steps[index];
    if (!step.loads()) return;
    if (sites_[index] == nullptr) {
      live.insert(kUnloggedMemory);
      if (!was_reached(index)) note_all_stores_read();
      return;
    }
    for (const ArrayKey& array : step.kind == StepKind::update ? sites_[index]->written : sites_[index]->read) {
      live.insert(array.base);
      read.insert(array.base);
    }
  }

  void mark(u32 first) {
    for (due_ = {{first}}; !due_.empty();) {
      const RegisterAt result = due_.back();
      due_.pop_back();
      const u32 index = result.step;
      if (!(was_reached(index) || may_run_anything_) || !needed_.insert(result).second) continue;
      must_run_[index] = changed_ = true;
      if (!always_went_one_way(index)) need(index, program_.steps[index].guard);
      if (const std::optional<RegisterAt> original = original_of(result)) {
        original->is_source ? need(original->step, original->slot) : due_.push_back(*original);
      } else if (!is_useful_[index] && !has_vanished(result)) {
        is_useful_[index] = true;
        note_reads(index);
        need_inputs(index);
      }
    }
  }

  const Program& program_;
  const Dataflow dataflow_;
  const std::vector<bool> reached_;
  const std::vector<Outcomes>& conditions_;
  const bool may_run_anything_;  ///< blocks that did not run may take paths that no sampled block can
  const bool has_typical_values_;
  const ResultWatch* const results_;
  std::vector<const Site*> sites_;  ///< by Step
  std::vector<RegisterAt> due_;
  std::set<RegisterAt> needed_;
  std::vector<bool> must_run_;  ///< it is useful, or hands on a value that is
  std::vector<bool> is_useful_;
  std::vector<bool> is_term_;  ///< it adds a term to a useful sum
  bool changed_ = false;
};

double bytes_stored(const Site& site) {
  return static_cast<double>(site.counters.global_stores.bytes + site.counters.shared_stores.bytes);
}

/// One launch's useful counts, and the arrays that are live before it.
struct LaunchUse {
  Counters counters;
  LiveArrays live;
};

/// The bytes that useful Steps stored in an array, and the most of those that anything can have used.
struct StoreBalance {
  double stored = 0, usable = 0;
};

LaunchUse use_of(const LaunchWork& work, const std::vector<Outcomes>& conditions, const std::set<Address>& computed,
                 const LiveArrays& live_after) {
  const UsefulSteps useful(work, conditions, computed, live_after);
  const auto launches = static_cast<double>(work.launches);
  std::vector<const Site*> sites;
  std::map<ArrayKey, StoreBalance> balances;
  for (const Site& site : work.tally.sites()) {
    if (!useful.contains(site.step)) continue;
    sites.push_back(&site);
    if (site.written.size() == 1) balances[site.written[0]].stored += bytes_stored(site);
    for (const ArrayKey& array : site.read)
      balances[array].usable +=
          static_cast<double>(site.counters.shared_loads.bytes + site.counters.global_loads.bytes);
    if (work.tally.launch->program.steps[site.step].kind != StepKind::update) continue;
    for (const ArrayKey& array : site.written) balances[array].usable += bytes_stored(site);
  }

  LaunchUse use{{.launches = work.launches}, useful.live};
  for (auto& [array, balance] : balances) {
    const double whole = array.is_shared ? 0 : static_cast<double>(array.bytes) * launches;
    if (balance.stored >= kMostOfAnArray * whole && !useful.read.contains(array.base)) use.live.erase(array.base);
    balance.usable =
        balance.stored > kTooManyStores * (balance.usable + whole) ? balance.usable + whole : balance.stored;
  }
  std::erase_if(use.live, [](Address base) { return base >> kSlotBits < kFirstGlobalSlot; });

  // Where stores overwrite one another, those that come last in the code are the ones that last.
  std::ranges::sort(sites, std::greater(), &Site::step);
  for (const Site* site : sites) {
    double share = 1;
    if (site->written.size() == 1) {
      double& usable = balances[site->written[0]].usable;
      share = std::min(1.0, usable / bytes_stored(*site));
      usable -= share * bytes_stored(*site);
    }
    use.counters += scaled(site->counters, share);
  }
  return use;
}

}  // namespace

UsefulWork useful_work(const WorkLog& log, std::set<Address> results) {
  std::map<Address, u64> sizes;
  for (const LaunchWork& work : log.launches) {
    for (const Site& site : work.tally.sites()) {
      for (const ArrayKey& array : site.written) sizes[array.base] = array.bytes;
    }
  }
  std::set<Address> computed;
  for (const auto& [array, bytes] : sizes) computed.insert(array);
  for (const WorkLog::Operation& operation : log.operations) {
    const auto* transfer = std::get_if<Transfer>(&operation);
    if (transfer != nullptr && computed.contains(transfer->from)) computed.insert(transfer->to);
  }

  LiveArrays live = std::move(results);
  // A loop over steps comes to the same launch with the same live arrays many times.
  std::map<std::pair<std::size_t, LiveArrays>, std::pair<LaunchUse, double>> uses;
  bool host_may_use = live.erase(0) != 0;  // a result, a later upload or a launch may carry what the host downloads
  UsefulWork useful;
  for (std::size_t index = log.operations.size(); index-- > 0;) {
    const WorkLog::Operation& operation = log.operations[index];
    if (const auto* transfer = std::get_if<Transfer>(&operation)) {
      const bool is_useful = transfer->to == 0 ? host_may_use : live.contains(transfer->to);
      if (is_useful) useful.operations.insert(index);
      host_may_use = host_may_use || (is_useful && transfer->from == 0);
      if (sizes.contains(transfer->to) && transfer->bytes == sizes[transfer->to]) live.erase(transfer->to);
      if (is_useful && transfer->from != 0) live.insert(transfer->from);
      continue;
    }
    const std::size_t place = std::get<std::size_t>(operation);
    const LaunchWork& work = log.launches[place];
    const auto [entry, fresh] = uses.try_emplace({place, live});
    auto& [use, share] = entry->second;
    if (fresh) use = use_of(work, log.conditions.at(work.tally.launch->program.name), computed, live);
    share += 1 / static_cast<double>(work.launches);
    if (use.counters.global_stores.requests > 0) {
      useful.operations.insert(index);
      host_may_use = true;
    }
    live = use.live;
  }
  for (const auto& [key, entry] : uses) useful.counters += scaled(entry.first.counters, entry.second);
  return useful;
}

}  // namespace gridmark::sim
