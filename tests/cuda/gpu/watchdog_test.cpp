#include "cuda/gpu/watchdog.h"

#include <gtest/gtest.h>

#include <future>

namespace gridmark::gpu {
namespace {

TEST(Watchdog, CountsOnlyChargedTime) {
  using namespace std::chrono_literals;
  std::promise<void> overdue;
  const std::future<void> heard = overdue.get_future();
  Watchdog watchdog;
  watchdog.arm(30ms, [&] { overdue.set_value(); });
  ASSERT_EQ(heard.wait_for(200ms), std::future_status::timeout);
  const Watchdog::Charge charge(watchdog);
  EXPECT_EQ(heard.wait_for(60s), std::future_status::ready);
}

}  // namespace
}  // namespace gridmark::gpu
