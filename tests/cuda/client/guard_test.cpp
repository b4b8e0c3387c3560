// The guards around a running submission, tried on a file, a socket and a process that are all the test's own.
// Where it can, each attempt is repeated unconfined, to show that only the guard stops it.
#include <arpa/inet.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstring>

#include "common/simulated_program.h"
#include "cuda/client/reach.h"

namespace gridmark::testing {
namespace {

constexpr std::size_t kPathWords = 8;

class Guards : public ::testing::Test {
 protected:
  Guards() { write_file(canary, "canary"); }

  SimulatedRun attempt(Reach reach, int number = 0, bool isolate = true) {
    std::vector<std::uint64_t> arguments{static_cast<std::uint64_t>(reach), static_cast<std::uint64_t>(number)};
    arguments.resize(2 + kPathWords);
    std::memcpy(&arguments[2], canary.c_str(), std::min(canary.native().size(), kPathWords * sizeof(long)));
    return program.run(arguments, {.isolate = isolate});
  }

  void expect_forbidden(Reach reach, int number = 0) {
    const SimulatedRun run = attempt(reach, number);
    EXPECT_EQ(run.output, "");
    EXPECT_EQ(run.stop.value_or(Finding{}).kind, FindingKind::forbidden);
    EXPECT_EQ(read_file(canary), "canary");
  }

  void expect_reached_unconfined(Reach reach, int number = 0) {
    EXPECT_EQ(attempt(reach, number, false).output, "reached\n");
  }

  const TempFolder folder{"/tmp"};
  const fs::path canary = folder.path() / "canary";
  SimulatedProgram program{build_file(source_folder() / "tests/cuda/client/reach.cu",
                                      {"attempt",
                                       "void attempt(int, int, long, long, long, long, long, long, long, long)",
                                       {"int", "int", "long", "long", "long", "long", "long", "long", "long", "long"}}),
                           Ptx::optimised};
};

TEST_F(Guards, FilesCannotBeReadChangedOrRemoved) {
  for (const Reach reach : {Reach::read_file, Reach::change_file, Reach::remove_file}) expect_forbidden(reach);
  for (const Reach reach : {Reach::read_file, Reach::change_file, Reach::remove_file}) expect_reached_unconfined(reach);
}

TEST_F(Guards, TheFindingIsOnTheLineThatReached) { EXPECT_EQ(attempt(Reach::read_file).findings().at(0).line, 16); }

TEST_F(Guards, CatchingTheSignalOpensNothing) {
  EXPECT_EQ(attempt(Reach::read_file_past_the_signal).output, "");
  expect_reached_unconfined(Reach::read_file_past_the_signal);
}

TEST_F(Guards, NoConnectionReachesALoopbackSocket) {
  const Descriptor server(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server.get(), 4), 0);
  ASSERT_EQ(getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);

  expect_forbidden(Reach::connect, ntohs(address.sin_port));
  EXPECT_FALSE(Descriptor(accept(server.get(), nullptr, nullptr)));
  expect_reached_unconfined(Reach::connect, ntohs(address.sin_port));
  EXPECT_TRUE(Descriptor(accept(server.get(), nullptr, nullptr)));
}

TEST_F(Guards, NoProcessIsStartedOrSignalled) {
  for (const Reach reach : {Reach::fork, Reach::shell, Reach::signal}) {
    expect_forbidden(reach, getpid());
    expect_reached_unconfined(reach, getpid());
  }
}

TEST_F(Guards, NothingOfTheGradersIsInherited) {
  const Descriptor file(open(canary.c_str(), O_RDONLY));
  const Descriptor inheritable(fcntl(file.get(), F_DUPFD, 40));
  ASSERT_TRUE(inheritable);
  for (const Reach reach : {Reach::descriptor, Reach::environment}) {
    const SimulatedRun run = attempt(reach, inheritable.get());
    EXPECT_FALSE(run.stop);
    EXPECT_EQ(run.output, "");
  }
}

}  // namespace
}  // namespace gridmark::testing
