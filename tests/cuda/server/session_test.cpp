#include <gtest/gtest.h>

#include "cuda/server/served.h"

namespace gridmark::testing {
namespace {

using call::Place;

call::CopyEnd on_device(Address address, std::uint64_t pitch) { return {Place::device, address, pitch, 0, {}}; }

TEST(Message, ComesBackAsItWasSent) {
  const std::vector<std::byte> bytes = encoded(call::Allocate{12}, bytes_of_text("a\x1b[2Jb"));
  Message message;
  ASSERT_TRUE(read_message(source_of(bytes), 100, message));
  EXPECT_EQ(std::get<call::Allocate>(message.call).bytes, 12U);
  EXPECT_EQ(message.payload.size(), 6U);
  EXPECT_EQ(message.text().find('\x1b'), std::string::npos);
}

TEST(Message, IsNothingIfCutShortAndRefusedIfMalformed) {
  std::vector<std::byte> bytes = encoded(call::Allocate{12}, bytes_of_text("payload"));
  Message message;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(read_message(source_of(std::span(bytes).first(size)), 100, message));
  EXPECT_THROW(read_message(source_of(bytes), 3, message), Stopped);
  bytes[0] = std::byte{200};
  EXPECT_THROW(read_message(source_of(bytes), 100, message), Stopped);
}

TEST(Session, CopiesRowsAndLeavesThePaddingPoisoned) {
  Served served;
  served.send(call::Copy{on_device(served.lent, 3), {}, {2, 2, 1}, 0}, bytes_of_text("abcd"));
  const Response back = served.send(call::Copy{{}, on_device(served.lent, 5), {5, 1, 1}, 0});
  EXPECT_TRUE(std::ranges::equal(back.payload, bytes_of_text("ab\xff"
                                                             "cd")));
}

TEST(Session, RefusesWhatTheRuntimeNeverSends) {
  Served served;
  const auto error_of = [&](const Call& call, std::string_view payload = {}) {
    return served.send(call, bytes_of_text(payload)).reply.error;
  };
  EXPECT_EQ(error_of(call::Copy{on_device(served.lent, 4), {}, {4, 1, 1}, 0}, "ab"), CudaError::invalid_value);
  EXPECT_EQ(error_of(call::Copy{{}, on_device(served.lent, 1ULL << 32), {4, (1ULL << 32) + 1, 1}, 0}),
            CudaError::invalid_value);
  EXPECT_EQ(error_of(call::Launch{}), CudaError::invalid_device_function);
  EXPECT_EQ(error_of(call::DescribeKernel{}, "fetch"), CudaError::success);
  EXPECT_EQ(error_of(call::Launch{}, "too short"), CudaError::invalid_value);
  EXPECT_EQ(error_of(call::RecordEvent{99, 0}), CudaError::invalid_resource_handle);
}

TEST(Session, KeepsTheCallersArraysWhenTheyAreFreed) {
  Served served;
  EXPECT_EQ(served.send(call::Free{served.lent}).reply.error, CudaError::success);
  EXPECT_EQ(served.send(call::Fill{served.lent, 4, 4, 1, 0, 0}).reply.error, CudaError::success);
  ASSERT_EQ(served.log.settle(true).size(), 1U);
  EXPECT_EQ(served.log.settle(true)[0].severity, Severity::warning);
  EXPECT_EQ(served.log.settle(false)[0].severity, Severity::error);
}

TEST(Session, CountsOnlyLiveMemoryAgainstTheLimit) {
  Served served;
  for (int i = 0; i < 4; ++i) served.send(call::Free{served.send(call::Allocate{600 << 10}).reply.value});
  served.send(call::Allocate{600 << 10});
  EXPECT_FALSE(served.session.passed_memory_limit());
  EXPECT_EQ(served.send(call::Allocate{600 << 10}).reply.error, CudaError::memory_allocation);
  EXPECT_TRUE(served.session.passed_memory_limit());
}

TEST(Recording, RepeatsUploadsAndSaysWhetherDownloadsDiffer) {
  Served served;
  const Address padded = served.send(call::Allocate{12}).reply.value;
  served.device.upload(served.lent, bytes_of_text("aaaabbbb"));
  served.send(call::Copy{{}, on_device(served.lent, 8), {8, 1, 1}, 0});
  EXPECT_FALSE(served.session.recording().feeds_back());
  served.send(call::Copy{on_device(padded, 12), {}, {12, 1, 1}, 0}, bytes_of_text("aaaa----bbbb"));
  EXPECT_TRUE(served.session.recording().feeds_back());

  for (const std::string input : {"aaaabbbb", "xxxxyyyy"}) {
    served.device.rewind();
    served.device.upload(served.lent, bytes_of_text(input));
    EXPECT_EQ(served.session.recording().replay(served.device), input == "aaaabbbb");
    std::string text(12, ' ');
    served.device.download(std::as_writable_bytes(std::span(text)), padded);
    EXPECT_EQ(text, "aaaa----bbbb");
  }
}

TEST(ResourceReport, TakesEachKernelsOwnFigures) {
  const ResourceTable table = read_resource_report(
      "ptxas info    : Compiling entry function 'first' for 'sm_80'\n"
      "    64 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Used 72 registers, used 1 barriers, 4224 bytes smem, 376 bytes cmem[0]\n"
      "ptxas info    : Function properties for helper\n"
      "    900 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n");
  const KernelInfo info = kernel_info(table.at("first"), 0);
  EXPECT_EQ(info.static_shared_bytes, 4224U);
  EXPECT_EQ(info.local_bytes, 64U);
  EXPECT_EQ(info.max_threads, 896U);
}

TEST(SharedMemory, ThatTheRubricAllowsAndTheCardLacksIsUnjudged) {
  Served served;
  sim::SimDevice small_card(served.image, served.resources, {.architecture = 86}, served.output);
  Session session(small_card, served.image.module(),
                  {.call_limit = 9, .locate = [](const CallStack&) { return 7; }, .architecture = 80}, served.log);
  const auto send = [&](const Call& call, std::span<const std::byte> payload = {}) {
    Message message{{}, call, {payload.begin(), payload.end()}};
    return session.handle(message).reply;
  };
  const std::uint64_t kernel = send(call::DescribeKernel{}, bytes_of_text("fetch")).value;
  EXPECT_EQ(send(call::SetSharedLimit{kernel, 99 << 10}).error, CudaError::success);
  EXPECT_EQ(send(call::SetSharedLimit{kernel, 164 << 10}).error, CudaError::invalid_value);
  try {
    send(call::SetSharedLimit{kernel, 163 << 10});
    ADD_FAILURE();
  } catch (const Stopped& stopped) {
    EXPECT_EQ(stopped.finding.severity, Severity::unjudged);
  }
}

}  // namespace
}  // namespace gridmark::testing
