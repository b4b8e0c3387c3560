#include "cuda/gpu/card_lock.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <thread>

#include "judge/gpu_case/gpu_test.h"

namespace gridmark::gpu {
namespace {

using namespace std::chrono_literals;

TEST(CardLock, HasOneHolderForEachCard) {
  const TempFolder folder;
  CardLock first(folder.path(), "a", 0ms), second(folder.path(), "a", 20ms), other_card(folder.path(), "b", 0ms);
  {
    const CardLock::Turn turn = first.take();
    EXPECT_TRUE(turn.held());
    EXPECT_FALSE(second.take().held());
    EXPECT_TRUE(other_card.take().held());
  }
  EXPECT_TRUE(second.take().held());
}

TEST(CardLock, ABusyHolderLetsAWaiterIn) {
  const TempFolder folder;
  CardLock busy(folder.path(), "a", 60s), waiter(folder.path(), "a", 60s);
  std::atomic<bool> served = false;
  std::future<void> waiting;
  for (int turns = 0; turns < 200 && !served; ++turns) {
    const CardLock::Turn turn = busy.take();
    if (turns == 0) waiting = std::async(std::launch::async, [&] { served = waiter.take().held(); });
    std::this_thread::sleep_for(10ms);
  }
  EXPECT_TRUE(served);
}

TEST(CardLock, IsReleasedWhenItsHolderDies) {
  const TempFolder folder;
  testing::Child([&] {
    CardLock lock(folder.path(), "a", 0ms);
    const CardLock::Turn turn = lock.take();
    _exit(turn.held() ? 0 : 1);
  }).finish();
  EXPECT_TRUE(CardLock(folder.path(), "a", 0ms).take().held());
}

TEST(CardLock, EveryUserCanOpenItsFilesWhateverTheUmask) {
  const TempFolder folder;
  const mode_t before = umask(077);
  const CardLock lock(folder.path(), "a", 0ms);
  umask(before);
  ASSERT_FALSE(fs::is_empty(folder.path()));
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path()))
    EXPECT_NE(file.status().permissions() & fs::perms::others_read, fs::perms::none);
}

TEST(CardLock, GoesOnWithoutAFile) {
  const TempFolder folder;
  EXPECT_FALSE(CardLock(folder.path() / "missing", "a", 1h).take().held());
}

}  // namespace
}  // namespace gridmark::gpu
