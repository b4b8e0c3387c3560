// Whatever bytes a program sends, the server may only answer, or stop the run with a finding.
// To search further, run with --gtest_repeat=N --gtest_shuffle, which changes the seed each time.
#include <gtest/gtest.h>

#include <random>

#include "cuda/server/served.h"

namespace gridmark::testing {
namespace {

constexpr int kSessions = 150;
constexpr int kCallsEach = 150;

/// Writes calls that are nearly valid, on the objects that earlier ones made, and then damages some.
class Sender {
 public:
  Sender(std::mt19937_64& random, Address lent) : random_(random), memory_{lent} {}

  std::vector<std::byte> next() {
    payload_.clear();
    const Call call = plausible();
    std::vector<std::byte> bytes = encoded(call, payload_);
    if (below(4) == 0) damage(bytes);
    return bytes;
  }

  void note(const Call& call, const Reply& reply) {
    if (reply.error != CudaError::success || reply.value == 0) return;
    if (std::holds_alternative<call::Allocate>(call)) memory_.push_back(reply.value);
    if (std::holds_alternative<call::AllocateAsync>(call)) memory_.push_back(reply.value);
    if (std::holds_alternative<call::AllocateMirrored>(call)) {
      memory_.push_back(reply.value);
      mirrors_.push_back(reply.value);
    }
    if (std::holds_alternative<call::AllocateArray>(call)) arrays_.push_back(reply.value);
    if (std::holds_alternative<call::CreateTexture>(call)) textures_.push_back(reply.value);
    if (std::holds_alternative<call::CreateSurface>(call)) textures_.push_back(reply.value);
    if (std::holds_alternative<call::CreateStream>(call)) streams_.push_back(reply.value);
    if (std::holds_alternative<call::CreateEvent>(call)) events_.push_back(reply.value);
    if (std::holds_alternative<call::StartCallback>(call)) callbacks_ = {reply.value};
  }

 private:
  std::uint32_t below(std::uint64_t limit) { return random_() % limit; }
  std::uint64_t one_of(const std::vector<std::uint64_t>& values) { return values[below(values.size())]; }
  TexelFormat format() { return {static_cast<ChannelKind>(below(3)), 1U << below(3), 1U << below(3)}; }
  Extent extent() { return {1 + below(16), below(5), below(3)}; }

  call::CopyEnd end() {
    const auto place = static_cast<call::Place>(below(3));
    return {place, one_of(place == call::Place::array ? arrays_ : memory_), 16ULL << below(3), 4, {0, below(2), 0}};
  }

  Call copy() {
    const call::Copy copy{end(), end(), {1ULL << below(5), 1 + below(3), 1 + below(2)}, one_of(streams_), below(2)};
    if (is_upload(copy)) payload_.resize(copy.bytes.width * copy.bytes.height * copy.bytes.depth);
    return copy;
  }

  Call texture() {
    const auto resource = static_cast<call::Resource>(below(3));
    const auto mode = static_cast<call::AddressMode>(below(4));
    return call::CreateTexture{one_of(resource == call::Resource::array ? arrays_ : memory_),
                               extent(),
                               32ULL * below(4),
                               format(),
                               resource,
                               {mode, mode, mode},
                               below(2),
                               below(2),
                               below(2)};
  }

  Call launch() {
    const std::array parameters{one_of(memory_), one_of(textures_), one_of(textures_)};
    const auto bytes = std::as_bytes(std::span(parameters));
    payload_.assign(bytes.begin(), bytes.end());
    return call::Launch{{below(3)}, {1 + below(40)}, 0, below(64), one_of(streams_), below(2)};
  }

  MemoryRange mirrored_range() { return {one_of(mirrors_) + below(64), 1 + below(400)}; }

  Call write_mirror() {
    const MemoryRange range = mirrored_range();
    std::vector<ByteRun> runs;
    for (std::uint32_t at = below(8); at + 2 <= range.bytes; at += 2 + below(4))
      runs.push_back({at, at + 1 + below(2)});
    const auto bytes = std::as_bytes(std::span(runs));
    payload_.resize(range.bytes);
    payload_.insert(payload_.end(), bytes.begin(), bytes.end());
    return call::WriteMirror{range, runs.size(), below(2)};
  }

  Call end_callback() {
    std::vector<call::CallbackUse> uses(below(6));
    for (call::CallbackUse& use : uses) use = {mirrored_range(), static_cast<call::CallbackAccess>(below(4)), below(2)};
    const auto bytes = std::as_bytes(std::span(uses));
    payload_.assign(bytes.begin(), bytes.end());
    return call::EndCallback{one_of(callbacks_), below(4) / 3};
  }

  Call named(const Call& call, std::string_view name) {
    payload_.assign(bytes_of_text(name).begin(), bytes_of_text(name).end());
    return call;
  }

  Call plausible() {
    switch (below(39)) {
      case 0: return named(call::DescribeKernel{}, "fetch");
      case 1: return named(call::FindVariable{}, "variable");
      case 2: return call::Allocate{below(2000)};
      case 3: return below(2) == 0 ? Call(call::Free{one_of(memory_)}) : call::FreeArray{one_of(arrays_)};
      case 4: return call::AllocateArray{extent(), format(), below(2)};
      case 5:
      case 6: return texture();
      case 7: return call::CreateSurface{one_of(arrays_)};
      case 8: return below(2) == 0 ? Call(call::CreateStream{below(2)}) : call::CreateEvent{};
      case 9: return call::Destroy{static_cast<call::Object>(below(4)), one_of(below(2) == 0 ? textures_ : streams_)};
      case 10: return call::Fill{one_of(memory_), 64, below(64), below(4), below(256), one_of(streams_)};
      case 11: return call::RecordEvent{one_of(events_), one_of(streams_)};
      case 12: return call::WaitEvent{one_of(events_), one_of(streams_)};
      case 13: return call::Synchronize{static_cast<call::Scope>(below(3)), one_of(below(2) == 0 ? streams_ : events_)};
      case 14:
      case 15:
      case 16: return copy();
      case 17: return call::AllocateAsync{below(2000), one_of(streams_)};
      case 18: return call::FreeAsync{one_of(memory_), one_of(streams_)};
      case 19: return call::TouchPinned{below(4), static_cast<call::Touch>(below(6))};
      case 20: return below(2) == 0 ? Call(call::ListFinishedCopies{}) : call::Keep{one_of(memory_)};
      case 21: return call::Query{{static_cast<call::Scope>(below(3)), one_of(below(2) == 0 ? streams_ : events_)}};
      case 22:
      case 23: return call::AllocateMirrored{below(6000), static_cast<call::MirrorKind>(below(2))};
      case 24: return below(2) == 0 ? Call(call::StartMirror{one_of(memory_)}) : call::QueueHint{one_of(streams_)};
      case 25: return call::ReadMirror{mirrored_range(), below(2)};
      case 26: return write_mirror();
      case 27:
      case 28: return call::TouchMirror{mirrored_range(), below(2), below(8) / 7};
      case 29: return call::JudgeMirrorWrite{below(2)};
      case 30:
        if (below(16) == 0)
          return below(4) == 0 ? Call(call::HostOverrun{below(99), below(99), below(2)}) : call::Reset{};
        return below(2) == 0 ? named(call::Denied{}, "a file") : call::AnyPendingCallback{};
      case 31: return call::StartCallback{one_of(streams_)};
      case 32:
      case 33: return end_callback();
      case 34: return call::TouchCallback{mirrored_range(), static_cast<call::Touch>(below(6)), below(2)};
      case 35:
        return call::ChangeGraphMemory{one_of(memory_), static_cast<call::GraphMemoryChange>(below(4)),
                                       one_of(streams_)};
      default: return launch();
    }
  }

  /// Mostly a field of the call, and sometimes the header's own.
  void damage(std::vector<std::byte>& bytes) {
    constexpr std::array<std::uint32_t, 8> kWords{0, 1, 3, 17, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    const std::size_t words = (bytes.size() - sizeof(Header)) / 4;
    const std::size_t at = words == 0 || below(20) == 0 ? 4ULL * below(4) : sizeof(Header) + 4ULL * below(words);
    std::memcpy(&bytes[at], &kWords[below(kWords.size())], 4);
  }

  std::mt19937_64& random_;
  std::vector<std::uint64_t> memory_, mirrors_{0}, arrays_{0}, textures_{0}, streams_{0}, events_{0}, callbacks_{0};
  std::vector<std::byte> payload_;
};

TEST(Fuzz, DamagedCallsAreAnsweredOrStopTheRun) {
  std::mt19937_64 random(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1);
  int launches = 0, mirror_writes = 0, refusals = 0, stops = 0;
  for (int round = 0; round < kSessions; ++round) {
    Served served(round % 2 == 0);
    Sender sender(random, served.lent);
    try {
      for (int i = 0; i < kCallsEach; ++i) {
        const std::vector<std::byte> bytes = sender.next();
        Message message;
        if (!read_message(source_of(bytes), served.session.payload_limit(), message)) continue;
        const Response response = served.session.handle(message);
        ASSERT_EQ(response.reply.payload_bytes, response.payload.size());
        sender.note(message.call, response.reply);
        const bool refused = response.reply.error != CudaError::success;
        refusals += refused ? 1 : 0;
        launches += !refused && std::holds_alternative<call::Launch>(message.call) ? 1 : 0;
        mirror_writes += !refused && std::holds_alternative<call::WriteMirror>(message.call) ? 1 : 0;
      }
    } catch (const Stopped& stopped) {
      EXPECT_FALSE(stopped.finding.message.empty());
      ++stops;
    }
  }
  EXPECT_GT(launches, kSessions);
  EXPECT_GT(mirror_writes, kSessions / 10);
  EXPECT_GT(refusals, kSessions);
  EXPECT_GT(stops, 0);
}

}  // namespace
}  // namespace gridmark::testing
