#include "judge/timing/contention_probe.h"

namespace gridmark::gpu {
namespace {

constexpr std::chrono::seconds kAnswerLife(1);
constexpr std::chrono::seconds kProbePatience(1);

}  // namespace

bool ContentionProbe::present() {
  present_ = harness_.card_is_shared();
  probed_at_ = std::chrono::steady_clock::now();
  return present_;
}

void ContentionProbe::keep_informed() {
  if (present_ || std::chrono::steady_clock::now() - probed_at_ > kAnswerLife) present();
}

bool ContentionProbe::present_beside_kernel() {
  if (present_) return true;
  late_probe_ = std::async(std::launch::async, [this] { return harness_.card_is_shared(); });
  try {
    return late_probe_.wait_for(kProbePatience) == std::future_status::ready && late_probe_.get();
  } catch (const DriverError&) {
    return false;  // the overdue kernel has faulted as well
  }
}

}  // namespace gridmark::gpu
