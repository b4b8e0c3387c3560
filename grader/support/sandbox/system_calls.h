// The numbers of system calls that are newer than the headers of some supported systems. Every processor shares them.
#pragma once

namespace gridmark::system_call {

constexpr long kPidfdOpen = 434;
constexpr long kCloseRange = 436;
constexpr long kLandlockCreateRuleset = 444;
constexpr long kLandlockAddRule = 445;
constexpr long kLandlockRestrictSelf = 446;

}  // namespace gridmark::system_call
