#include "profile/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "profile/remedies.h"

namespace gridmark {
namespace {

/// The share of the whole time that advice must save to be listed, and to be given unasked.
constexpr double kWorthListing = 0.05, kWorthTelling = 0.1;
/// Right code needs a few launches and copies, however small its problem is.
constexpr double kManyCalls = 16;

void advise_host(const WorkloadProfile& profile, const Estimate& estimate, int line, std::vector<Advice>& advice) {
  double launches = 0, launches_ms = 0;
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    launches += profile.kernels[i].launches;
    launches_ms += estimate.kernels[i][Bound::launches];
  }
  // A step that needs the whole of the step before has to be a launch of its own, so many launches may be right.
  if (launches >= kManyCalls) {
    advice.push_back({Topic::launches, line,
                      fmt::format("it makes {:.0f} launches, and each takes some microseconds to start", launches),
                      "do more of the work in each launch", true, launches_ms});
  }
  const TransferProfile& transfers = profile.transfers;
  if (transfers.count >= kManyCalls) {
    const double megabytes = (transfers.copied_bytes + transfers.filled_bytes + transfers.host_bytes) / 1e6;
    advice.push_back({Topic::copies, line,
                      fmt::format("it makes {:.0f} copies or fills, of {:.1f} MB in all", transfers.count, megabytes),
                      "if a copy only passes one step's result to the next, swap the two pointers instead",
                      transfers.host_bytes > transfers.copied_bytes, estimate.transfers_ms});
  }
}

}  // namespace

std::vector<Advice> advise(const WorkloadProfile& profile, const CardModel& card, int function_line) {
  const Estimate estimate = estimate_time(profile, card);
  std::vector<Advice> pieces;
  for (std::size_t i = 0; i < profile.kernels.size(); ++i) {
    const KernelProfile& kernel = profile.kernels[i];
    for (const std::vector<Remedy>& remedies : {line_remedies(kernel), launch_remedies(kernel, card)}) {
      for (const Remedy& remedy : remedies)
        pieces.emplace_back(remedy.advice).saved_ms = estimate.kernels[i].ms - estimate_kernel(remedy.mended, card).ms;
    }
  }
  advise_host(profile, estimate, function_line, pieces);
  std::ranges::stable_sort(pieces, std::greater(), &Advice::saved_ms);

  // A kernel that is launched in several shapes has the same advice for each. The costliest speaks for them all.
  std::vector<Advice> advice;
  for (Advice& piece : pieces) {
    const auto same = std::ranges::find_if(
        advice, [&](const Advice& known) { return known.line == piece.line && known.help == piece.help; });
    if (same == advice.end()) {
      advice.push_back(std::move(piece));
    } else {
      same->saved_ms += piece.saved_ms;
    }
  }
  std::erase_if(advice, [&](const Advice& piece) { return piece.saved_ms < kWorthListing * estimate.ms; });
  std::ranges::stable_sort(advice, std::greater(), &Advice::saved_ms);
  return advice;
}

const Advice* most_useful(const std::vector<Advice>& advice, double total_ms) {
  const auto found = std::ranges::find(advice, false, &Advice::may_be_inherent);
  return found != advice.end() && found->saved_ms >= kWorthTelling * total_ms ? &*found : nullptr;
}

}  // namespace gridmark
