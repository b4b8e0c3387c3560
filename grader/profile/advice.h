// Advice names one kind of waste that was counted on one line. What it is worth is the time that the estimate loses
// when that waste is taken out of the counts, so waste that holds nothing up gives no advice.
#pragma once

#include "profile/estimate.h"

namespace gridmark {

enum class Topic : std::uint8_t {
  coalescing,
  bank_conflicts,
  occupancy,
  divergence,
  reuse,
  atomics,
  doubles,
  launches,
  copies
};

constexpr auto enum_names(Topic /*tag*/) {
  return std::to_array<std::string_view>(
      {"coalescing", "bank-conflicts", "occupancy", "divergence", "reuse", "atomics", "doubles", "launches", "copies"});
}

/// The topics that `gridmark explain` has a text for.
inline constexpr auto kExplainedTopics =
    std::to_array({Topic::coalescing, Topic::bank_conflicts, Topic::occupancy, Topic::divergence});

struct Advice {
  Topic topic = Topic::coalescing;
  int line = 0;  ///< a LineTable's number
  std::string message, help;
  bool may_be_inherent = false;  ///< a good kernel can have this cost too, by the nature of its problem or by design
  double saved_ms = 0;
};

/// Costliest first. What concerns the host's code is put on `function_line`.
std::vector<Advice> advise(const WorkloadProfile& profile, const CardModel& card, int function_line);

/// The one piece that is worth telling someone who did not ask for any. Null if there is none.
const Advice* most_useful(const std::vector<Advice>& advice, double total_ms);

}  // namespace gridmark
