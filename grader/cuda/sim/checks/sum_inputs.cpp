#include "cuda/sim/checks/sum_inputs.h"

#include <algorithm>

namespace gridmark::sim {
namespace {

constexpr std::size_t kMostAddends = 64;

/// A source of a Step, or the product of two.
struct Addend {
  u32 reader;
  std::vector<u32> factors;
  int times;
};

class WrittenOutSum {
 public:
  WrittenOutSum(const Program& program, const Dataflow& dataflow, const ResultWatch* results, u32 root)
      : program_(program), dataflow_(dataflow), results_(results), root_(root) {}

  std::vector<RegisterAt> inputs() {
    std::map<std::vector<RegisterAt>, Addend> totals;
    split(root_, 1);
    for (std::size_t next = 0; next < addends_.size();) {
      const Addend addend = addends_[next++];
      if (const std::optional<u32> inner = inner_sum(addend)) {
        split(*inner, addend.times);
      } else if (const auto [total, fresh] = totals.try_emplace(names_in(addend), addend); !fresh) {
        total->second.times += addend.times;
      }
    }
    std::vector<RegisterAt> sources;
    for (const auto& [names, total] : totals) {
      if (total.times == 0) continue;
      for (const u32 slot : total.factors) sources.push_back({total.reader, slot, true});
    }
    return sources;
  }

 private:
  void split(u32 index, int times) {
    const Step& step = program_.steps[index];
    const std::vector<u32>& slots = step.sources;
    if (step.kind == StepKind::product) {
      if (!is_zero(slots[0]) && !is_zero(slots[1])) addends_.push_back({index, {slots[0], slots[1]}, times});
      if (slots.size() > 2) addends_.push_back({index, {slots[2]}, times});
    } else {
      addends_.push_back({index, {slots[0]}, times});
      addends_.push_back({index, {slots[1]}, step.kind == StepKind::sum ? times : -times});
    }
  }

  bool is_zero(u32 slot) const {
    return std::ranges::any_of(program_.constants,
                               [&](const auto& c) { return c.first.slot == slot && c.second == 0; });
  }

  /// The Step that computed the addend, if it is to be written out too.
  std::optional<u32> inner_sum(const Addend& addend) const {
    const std::span<const u32> writers = dataflow_.writers(addend.reader, addend.factors[0]);
    if (addends_.size() >= kMostAddends || addend.factors.size() != 1 || writers.size() != 1) return std::nullopt;
    const RegisterAt result{writers[0], addend.factors[0]};
    if (results_ != nullptr && (results_->vanished(result) || results_->original_of(result))) return std::nullopt;
    if (!dataflow_.always_precedes(result.step, root_) || !is_sum_or_product(program_.steps[result.step]))
      return std::nullopt;
    return result.step;
  }

  /// Two sources have the same name only if they have the same value.
  RegisterAt name_of(u32 reader, u32 slot) const {
    const std::span<const u32> writers = dataflow_.writers(reader, slot);
    if (std::ranges::any_of(writers, [&](u32 writer) { return writer >= reader && writer < root_; }))
      return {reader, slot, true};
    if (writers.size() != 1) return {root_, slot, true};
    const RegisterAt result{writers[0], slot};
    return results_ != nullptr ? results_->original_of(result).value_or(result) : result;
  }

  std::vector<RegisterAt> names_in(const Addend& addend) const {
    std::vector<RegisterAt> names;
    for (const u32 slot : addend.factors) names.push_back(name_of(addend.reader, slot));
    std::sort(names.begin(), names.end());
    return names;
  }

  const Program& program_;
  const Dataflow& dataflow_;
  const ResultWatch* const results_;
  const u32 root_;
  std::vector<Addend> addends_;
};

}  // namespace

bool is_sum_or_product(const Step& step) {
  // One that sets a carry has controls, since its sources have a second effect.
  return is_one_of(step.kind, {StepKind::sum, StepKind::difference, StepKind::product}) && step.sources.size() >= 2 &&
         step.controls.empty();
}

std::vector<RegisterAt> inputs_of_sum(const Program& program, const Dataflow& dataflow, const ResultWatch* results,
                                      u32 step) {
  return WrittenOutSum(program, dataflow, results, step).inputs();
}

}  // namespace gridmark::sim
