// The numbers of system calls that are newer than the headers of some supported systems. They are the same on all CPUs.
#pragma once

namespace gridmark::system_call {

constexpr long kPidfdOpen = 434;
constexpr long kCloseRange = 436;
constexpr long kLandlockCreateRuleset = 444;
constexpr long kLandlockAddRule = 445;
constexpr long kLandlockRestrictSelf = 446;

}  // namespace gridmark::system_call
